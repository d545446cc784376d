import { StickyNote } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { useEngine } from '../../core/use-engine';
import type { DetailSubject } from '../../core/detail-subject';
import { useSession } from '../../core/session-context';
import { AskDialog } from '../../ui/AskDialog';
import { ContextMenuItem } from '../../ui/ContextMenu';

interface Note {
  seq: number;
  text: string;
}

/** The notes on either half of the exchange on show. */
function useNotes({ parts }: DetailSubject): Note[] {
  const { data = [] } = useEngine('notes', { session: useSession().id }, { topic: 'recordings' });
  return data.filter((note) => parts.some(({ seq }) => seq === note.seq));
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

const noteToEdit = (notes: Note[], { part }: DetailSubject): Note =>
  notes.find(({ seq }) => seq === part.seq) ?? notes[0] ?? { seq: part.seq, text: '' };

function NoteDialog({ note, onClose }: { note: Note; onClose: () => void }): ReactNode {
  const { id: session } = useSession();
  return (
    <AskDialog
      title={`Note on record ${note.seq}`}
      action="Save"
      onAgree={(fields) => engine.setNote({ session, seq: note.seq, text: String(fields.get('note')) })}
      onClose={onClose}
    >
      <textarea
        className="input note-input"
        name="note"
        aria-label="Note"
        maxLength={20_000}
        defaultValue={note.text}
        onFocus={({ target }) => target.setSelectionRange(target.value.length, target.value.length)}
        onKeyDown={submitOnEnter}
      />
      <p className="muted">
        It is kept in the recording. Shift+Enter starts a new line, and an empty note is removed.
      </p>
    </AskDialog>
  );
}

export function NoteAction(subject: DetailSubject): ReactNode {
  const note = noteToEdit(useNotes(subject), subject);
  return (
    <ContextMenuItem
      icon={StickyNote}
      label={note.text ? 'Edit the note…' : 'Add a note…'}
      renderDialog={(close) => <NoteDialog note={note} onClose={close} />}
    />
  );
}

export function NoteSection(subject: DetailSubject): ReactNode {
  const notes = useNotes(subject);
  const [editing, setEditing] = useState<Note>();
  useCommand('addNote', () => setEditing(noteToEdit(notes, subject)));
  return (
    <>
      {notes.map(({ seq, text }) => (
        <div key={seq} className="notice note" role="note">
          <StickyNote className="tone-accent" />
          <p dir="auto">{text}</p>
        </div>
      ))}
      {editing && <NoteDialog note={editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}
