import { StickyNote } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { useEngine } from '../../core/use-engine';
import type { DetailSubject } from '../../core/detail-subject';
import { useSession } from '../../core/session-context';
import { AskDialog } from '../../ui/AskDialog';
import { IconButton } from '../../ui/Button';

/** The notes on either half of the exchange on show. */
function useNotes({ parts }: DetailSubject): { seq: number; text: string }[] {
  const { data = [] } = useEngine('notes', { session: useSession().id }, { topic: 'recordings' });
  return data.filter((note) => parts.some(({ seq }) => seq === note.seq));
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function NoteAction(subject: DetailSubject): ReactNode {
  const { id: session } = useSession();
  const notes = useNotes(subject);
  const existing = notes.find(({ seq }) => seq === subject.part.seq) ?? notes[0];
  const [editing, setEditing] = useState<{ seq: number; text: string }>();
  const edit = (): void => setEditing(existing ?? { seq: subject.part.seq, text: '' });
  useCommand('addNote', edit);
  return (
    <>
      <IconButton icon={StickyNote} label={existing ? 'Edit the note' : 'Add a note'} onClick={edit} />
      {editing && (
        <AskDialog
          title={`Note on record ${editing.seq}`}
          action="Save"
          onAgree={(fields) =>
            engine.setNote({ session, seq: editing.seq, text: String(fields.get('note')) })
          }
          onClose={() => setEditing(undefined)}
        >
          <textarea
            className="input note-input"
            name="note"
            aria-label="Note"
            maxLength={20_000}
            defaultValue={editing.text}
            onFocus={({ target }) => target.setSelectionRange(target.value.length, target.value.length)}
            onKeyDown={submitOnEnter}
          />
          <p className="muted">
            It is kept in the recording. Shift+Enter starts a new line, and an empty note is removed.
          </p>
        </AskDialog>
      )}
    </>
  );
}

export function NoteSection(subject: DetailSubject): ReactNode {
  return useNotes(subject).map(({ seq, text }) => (
    <div key={seq} className="notice note" role="note">
      <StickyNote className="tone-accent" />
      <p>{text}</p>
    </div>
  ));
}
