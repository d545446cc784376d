import type { KeyboardEvent, ReactNode } from 'react';

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const rows = [...event.currentTarget.querySelectorAll('li')];
  const current = rows.findIndex((row) => row.contains(document.activeElement));
  rows[current + step]?.querySelector('button')?.focus();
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
      <ul aria-label={title} onKeyDown={moveFocus}>
        {children}
      </ul>
      {note && <div className="sidebar-note">{note}</div>}
    </section>
  );
}

interface RowProps {
  icon: ReactNode;
  name: string;
  detail?: ReactNode;
  hint?: string;
  selected: boolean;
  onOpen: () => void;
  /** Icon buttons, in view while the row has the pointer or the focus. */
  children?: ReactNode;
}

export function SidebarRow({ icon, name, detail, hint, selected, onOpen, children }: RowProps): ReactNode {
  return (
    <li className="sidebar-row">
      <button type="button" className="row grow" title={hint} aria-current={selected} onClick={onOpen}>
        <span className="grow truncate">{name}</span> <small className="muted">{detail}</small> {icon}
      </button>
      {children && <span className="sidebar-actions">{children}</span>}
    </li>
  );
}
