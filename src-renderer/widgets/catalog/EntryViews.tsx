import { type ReactNode, useState } from 'react';
import { Segmented } from '../../ui/Choices';
import { Definition } from './Definition';
import type { Entry } from './entries';
import { EntryHeading, EntryNotes } from './EntryHeading';

interface EntryViewsProps {
  entry: Entry;
  definition?: string;
  formLabel?: string;
  /** The form. */
  children: ReactNode;
}

/** The heading of a resource, template, prompt or skill, over its form or its definition. */
export function EntryViews({ entry, definition, formLabel = 'Form', children }: EntryViewsProps): ReactNode {
  const [view, setView] = useState<'form' | 'definition'>('form');
  const views = [
    { value: 'form', label: formLabel },
    { value: 'definition', label: 'Definition' },
  ] as const;
  return (
    <>
      <EntryHeading entry={entry}>
        {entry.position !== undefined && (
          <Segmented label="View" value={view} options={views} onChange={setView} />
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
