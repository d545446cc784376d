import { type ReactNode, useState } from 'react';
import { Segmented } from '../../ui/Choices';
import { Definition } from './Definition';
import type { Entry } from './entries';
import { EntryHeading, EntryNotes } from './EntryHeading';

const VIEWS = [
  { value: 'form', label: 'Form' },
  { value: 'definition', label: 'Definition' },
] as const;

interface EntryViewsProps {
  entry: Entry;
  definition?: string;
  /** The form. */
  children: ReactNode;
}

/** The heading of a resource, template or prompt, over its form or its definition. */
export function EntryViews({ entry, definition, children }: EntryViewsProps): ReactNode {
  const [view, setView] = useState<'form' | 'definition'>('form');
  return (
    <>
      <EntryHeading entry={entry}>
        {entry.position !== undefined && (
          <Segmented label="View" value={view} options={VIEWS} onChange={setView} />
        )}
      </EntryHeading>
      {view === 'definition' && entry.position !== undefined ? (
        <Definition text={definition} />
      ) : (
        <div className="scroll stack entry-body">
          <EntryNotes entry={entry} definition={definition} />
          {children}
        </div>
      )}
    </>
  );
}
