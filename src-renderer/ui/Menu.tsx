import './menu.css';
import type { LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { IconButton } from './Button';

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  run: () => void;
}

interface MenuProps {
  label: string;
  icon: LucideIcon;
  items: (MenuItem | false | undefined)[];
}

export function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll('button')];
  const current = items.findIndex((item) => item === document.activeElement);
  const next = { ArrowDown: current + 1, ArrowUp: current - 1, Home: 0, End: -1 }[event.key];
  if (event.key === 'Tab') event.currentTarget.hidePopover();
  if (next === undefined) return;
  event.preventDefault();
  event.stopPropagation();
  items.at(next % items.length)?.focus();
}

/** An icon button that drops a list of actions. */
export function Menu({ label, icon, items }: MenuProps): ReactNode {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton icon={icon} label={label} popoverTarget={id} aria-haspopup="menu" aria-expanded={open} />
      <div
        ref={menu}
        id={id}
        popover="auto"
        role="menu"
        aria-label={label}
        className="menu"
        onKeyDown={moveFocus}
        onToggle={(event) => setOpen(event.newState === 'open')}
      >
        {items
          .filter((item) => item !== false && item !== undefined)
          .map(({ label: text, icon: Icon, run }, position) => (
            <button
              key={position}
              // React's own autoFocus does not set the attribute that a popover looks for.
              ref={(button) => void button?.toggleAttribute('autofocus', position === 0)}
              type="button"
              role="menuitem"
              className="row"
              tabIndex={-1}
              onClick={() => {
                menu.current?.hidePopover();
                run();
              }}
            >
              {Icon && <Icon className="muted" />}
              <span className="truncate">{text}</span>
            </button>
          ))}
      </div>
    </>
  );
}
