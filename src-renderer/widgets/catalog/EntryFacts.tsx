import { clip } from '@shared/format';
import { Fragment, type ReactNode } from 'react';

/** Names beside their values. A fact with no value is left out. */
export function EntryFacts({ facts }: { facts: Record<string, string | undefined> }): ReactNode {
  return (
    <dl className="entry-facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value !== undefined && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd className="mono">{clip(value, 4000)}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
