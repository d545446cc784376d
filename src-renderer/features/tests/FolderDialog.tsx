import { TEST_FILE_EXTENSION } from '@shared/test-results';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { useSession } from '../../core/session-context';
import { AskDialog } from '../../ui/AskDialog';
import { PathInput } from '../../widgets/paths/PathInput';

export function FolderDialog({ folder, onClose }: { folder: string; onClose: () => void }): ReactNode {
  const { id: session } = useSession();
  const [typed, setTyped] = useState(folder);
  return (
    <AskDialog
      title="The folder of tests"
      action="Use this folder"
      onAgree={() => engine.chooseTestFolder({ session, folder: typed })}
      onClose={onClose}
    >
      <PathInput label="Folder" kind="folder" value={typed} onChange={setTyped} />
      <p className="muted">
        Each *{TEST_FILE_EXTENSION} in and below it is listed. It is remembered for this server.
      </p>
    </AskDialog>
  );
}
