import { BookmarkPlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { AskDialog } from '../../ui/AskDialog';
import { IconButton } from '../../ui/Button';

interface CallProps {
  tool: string;
  args: string;
}

function SaveDialog({ tool, args, onClose }: CallProps & { onClose: () => void }): ReactNode {
  const { name: server } = useSession();
  const { data: saved = [] } = useEngine('savedCalls', {});
  const [typed, setTyped] = useState(tool.slice(0, 200));
  const name = typed.trim();
  const replaces = saved.some((call) => call.server === server && call.name === name);
  return (
    <AskDialog
      title="Save the call"
      action={replaces ? 'Replace' : 'Save'}
      onAgree={() => engine.saveCall({ call: { server, name, tool, arguments: args.trim() || '{}' } })}
      onClose={onClose}
    >
      <input
        className="input"
        aria-label="Name"
        required
        pattern=".*\S.*"
        maxLength={200}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onFocus={({ target }) => target.select()}
      />
      <p className={replaces ? 'tone-warning' : 'muted'}>
        {replaces
          ? `${server} already has a saved call of this name.`
          : 'It stays in the sidebar, with the arguments as they are now.'}
      </p>
    </AskDialog>
  );
}

export function SaveCall(call: CallProps): ReactNode {
  const [open, setOpen] = useState(false);
  useCommand('saveCall', () => setOpen(true));
  return (
    <>
      <IconButton icon={BookmarkPlus} label="Save this call" caption="Save" onClick={() => setOpen(true)} />
      {open && <SaveDialog {...call} onClose={() => setOpen(false)} />}
    </>
  );
}
