import { clip } from '@shared/format';
import { asString, dig, tryParse } from '@shared/json/values';
import { aboutItem, type ListKind } from '@shared/lists';
import { revealed } from '@shared/visible';
import { type ReactNode, useMemo, useState } from 'react';
import { Notice } from '../../ui/Notice';
import type { Entry } from './entries';
import { Marks } from './Marks';

const DESCRIPTION = { folded: 240, most: 40_000 };

function descriptionIn(kind: ListKind, definition = ''): string {
  return revealed(asString(dig(aboutItem(kind, tryParse(definition)), 'description')) ?? '');
}

/** `children` is the switch between the entry's views. */
export function EntryHeading({ entry, children }: { entry: Entry; children?: ReactNode }): ReactNode {
  return (
    <div className="entry-heading">
      <div className="row grow">
        <h2 className="mono truncate" title={clip(entry.name, 300)}>
          {clip(entry.name, 300)}
        </h2>
        <Marks marks={entry.marks} />
      </div>
      {children}
    </div>
  );
}

/** What is wrong with an entry, and what the server says of it. */
export function EntryNotes({
  entry: { kind, item },
  definition,
}: {
  entry: Entry;
  definition?: string;
}): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const description = useMemo(() => descriptionIn(kind, definition), [kind, definition]);
  const title = item.title === item.name ? undefined : item.title;
  return (
    <>
      {item.problem && (
        <Notice tone="error" title="Invalid definition">
          {item.problem}
        </Notice>
      )}
      {item.excluded && (
        <Notice tone="error" title="Excluded: a conforming client leaves this out">
          {item.excluded}
        </Notice>
      )}
      {(title || description) && (
        <p className="muted entry-description" dir="auto">
          {title && <strong>{clip(title, 200)}</strong>}
          {title && description && ' · '}
          {clip(description, unfolded ? DESCRIPTION.most : DESCRIPTION.folded)}{' '}
          {description.length > DESCRIPTION.folded && (
            <button type="button" className="link" onClick={() => setUnfolded(!unfolded)}>
              {unfolded ? 'Less' : 'More'}
            </button>
          )}
        </p>
      )}
    </>
  );
}
