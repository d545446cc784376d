import { formatCount } from '@shared/format';
import { type ReactNode, useState } from 'react';

const PAGE = 100;

/** A long list of fields, drawn a page at a time. */
export function Rows<Item>({
  name,
  items,
  children,
}: {
  name: string;
  items: Item[];
  children: (item: Item, position: number) => ReactNode;
}): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  return (
    <>
      {items.slice(0, limit).map((item, position) => children(item, position))}
      {items.length > limit && (
        <button type="button" className="link" onClick={() => setLimit(limit + PAGE)}>
          <span className="visually-hidden">{name}: </span>
          Show more ({formatCount(items.length - limit)} left)
        </button>
      )}
    </>
  );
}
