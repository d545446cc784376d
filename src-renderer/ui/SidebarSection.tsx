import type { ReactNode } from 'react';
import { LongName } from './LongName';
import { useOneTabStop } from './use-one-tab-stop';

export function SidebarList({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <ul aria-label={label} {...useOneTabStop()}>
      {children}
    </ul>
  );
}

interface SectionProps {
  title: string;
  action: ReactNode;
  /** Shown under the rows: why there are none, or what went wrong. */
  note?: ReactNode;
  children: ReactNode;
}

export function SidebarSection({ title, action, note, children }: SectionProps): ReactNode {
  return (
    <section>
      <div className="row sidebar-heading">
        <h2 className="grow">{title}</h2>
        {action}
      </div>
      <SidebarList label={title}>{children}</SidebarList>
      {note && <div className="sidebar-note">{note}</div>}
    </section>
  );
}

interface RowProps {
  icon: ReactNode;
  name: string;
  detail?: ReactNode;
  hint?: string;
  selected?: boolean;
  onOpen: () => void;
  /** Icon buttons, in view while the row has the pointer or the focus. */
  children?: ReactNode;
  below?: ReactNode;
}

export function SidebarRow({
  icon,
  name,
  detail,
  hint,
  selected,
  onOpen,
  children,
  below,
}: RowProps): ReactNode {
  return (
    <li>
      <div className="sidebar-row">
        <button
          type="button"
          className="row grow"
          title={[name, hint].filter(Boolean).join('\n')}
          aria-current={selected}
          // An opened row moves to the top, so the second half of a double click would open its neighbour.
          onClick={(event) => event.detail < 2 && onOpen()}
        >
          <LongName name={name} className="grow sidebar-label" /> <small className="muted">{detail}</small>{' '}
          {icon}
        </button>
        {children && <span className="sidebar-actions">{children}</span>}
      </div>
      {below}
    </li>
  );
}
