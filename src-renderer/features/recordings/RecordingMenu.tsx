import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommand } from '../../core/use-command';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { Menu } from '../../ui/Menu';
import { actionsOn } from './actions';

/** What can be done with the recording on screen, be it live or opened. */
export function RecordingMenu(): ReactNode {
  const { id: session, path, live, name } = useSession();
  const { data } = useEngine('recordingLabels', { session }, { topic: 'recordings' });
  const actions = actionsOn({
    path,
    name: data?.name ?? name,
    named: data?.name !== undefined,
    pinned: data?.pinned === true,
    deletable: !live && data?.inLibrary === true,
  });
  useCommand('shareRecording', actions.share && actions.share.run);
  useCommand('nameRecording', actions.name && actions.name.run);
  useCommand('pinRecording', actions.pin && actions.pin.run);
  useCommand('saveRecordingAs', actions.saveAs && actions.saveAs.run);
  useCommand('revealRecording', actions.reveal && actions.reveal.run);
  useCommand('deleteRecording', actions.remove && actions.remove.run);
  return <Menu label="This recording" icon={Ellipsis} items={Object.values(actions)} />;
}
