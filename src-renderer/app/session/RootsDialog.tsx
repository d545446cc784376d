import { messageOf } from '@shared/format';
import type { Root } from '@shared/server-config';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { rootsOfRows, rowsOfRoots } from '../../features/servers/draft';
import { ROOT_COLUMNS } from '../../features/servers/ServerFields';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { RowsEditor } from '../../ui/RowsEditor';
import { useSession } from '../../core/session-context';

export function RootsDialog({ roots, onClose }: { roots: Root[]; onClose: () => void }): ReactNode {
  const { id } = useSession();
  const [rows, setRows] = useState(() => (roots.length > 0 ? rowsOfRoots(roots) : [['', '']]));
  const [problem, setProblem] = useState<string>();
  const apply = async (): Promise<void> => {
    try {
      await engine.setRoots({ session: id, roots: rootsOfRows(rows) });
      onClose();
    } catch (error) {
      setProblem(messageOf(error));
    }
  };
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" onClick={() => void apply()}>
        Apply
      </Button>
    </>
  );
  return (
    <Dialog title="Roots" onClose={onClose} footer={footer}>
      <p className="muted">
        The server gets these when it asks for roots. To keep them for later connections, put them in the
        server's settings.
      </p>
      <RowsEditor noun="root" columns={ROOT_COLUMNS} rows={rows} onChange={setRows} />
      {problem && <Notice tone="error">{problem}</Notice>}
    </Dialog>
  );
}
