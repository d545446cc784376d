import './recordings.css';
import type { ReactNode } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { Slot } from '../../core/slots';
import { AskDialog } from '../../ui/AskDialog';
import { showDialog, useRecordingDialogs } from './actions';
import { LibraryDialog } from './LibraryDialog';

export function RecordingDialogs(): ReactNode {
  const { library, naming, deleting, sharing } = useRecordingDialogs();
  useCommand('library', () => showDialog({ library: true }));
  return (
    <>
      {library && <LibraryDialog onClose={() => showDialog({ library: false })} />}
      {sharing && (
        <Slot
          name="shareDialog"
          props={{ session: sharing, onClose: () => showDialog({ sharing: undefined }) }}
        />
      )}
      {naming && (
        <AskDialog
          title="Name the recording"
          action="Save"
          onAgree={(fields) => engine.nameRecording({ path: naming.path, name: String(fields.get('name')) })}
          onClose={() => showDialog({ naming: undefined })}
        >
          <input
            className="input"
            name="name"
            aria-label="Name"
            maxLength={200}
            defaultValue={naming.named ? naming.name : ''}
            placeholder="What does it show?"
            onFocus={(event) => event.target.select()}
          />
          <p className="muted">A recording with a name is never deleted to make room.</p>
        </AskDialog>
      )}
      {deleting && (
        <AskDialog
          title={`Delete ${deleting.name}?`}
          action="Delete"
          risky
          onAgree={() => engine.deleteRecording({ path: deleting.path })}
          onClose={() => showDialog({ deleting: undefined })}
        >
          <p>The file and its notes are removed from the disk. This cannot be undone.</p>
          <pre className="muted">{deleting.path}</pre>
        </AskDialog>
      )}
    </>
  );
}
