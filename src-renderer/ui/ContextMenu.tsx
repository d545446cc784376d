import './menu.css';
import type { LucideIcon } from 'lucide-react';
import {
  createContext,
  type KeyboardEvent,
  type ReactNode,
  use,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { moveFocus } from './Menu';

const MARGIN = 4;

export interface Point {
  x: number;
  y: number;
}

/** What an item does: it runs, or opens a dialog, which outlives the menu. */
type Action =
  { run: () => void; renderDialog?: never } | { renderDialog: (close: () => void) => ReactNode; run?: never };

const Choose = createContext<((action: Action) => void) | undefined>(undefined);

export function ContextMenuItem({
  label,
  icon: Icon,
  ...action
}: { label: string; icon: LucideIcon } & Action): ReactNode {
  const choose = use(Choose);
  return (
    <button
      type="button"
      role="menuitem"
      className="row"
      tabIndex={-1}
      onPointerMove={({ currentTarget }) => currentTarget.focus()}
      onClick={() => choose?.(action)}
    >
      <Icon className="muted" />
      <span className="truncate">{label}</span>
    </button>
  );
}

export const MenuSeparator = (): ReactNode => <hr />;

interface ContextMenuProps {
  label: string;
  at: Point;
  onClose: () => void;
  children: ReactNode;
}

/** A menu at a point of the window. It is open while it is mounted, and gives the focus back. */
export function ContextMenu({ label, at, onClose, children }: ContextMenuProps): ReactNode {
  const menu = useRef<HTMLDivElement>(null);
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const isChoosing = useRef(false);
  const [dialog, setDialog] = useState<ReactNode>();

  useLayoutEffect(() => {
    const element = menu.current;
    if (!element) return;
    element.showPopover();
    element.style.left = `${Math.max(MARGIN, Math.min(at.x, innerWidth - element.offsetWidth - MARGIN))}px`;
    element.style.top = `${Math.max(MARGIN, Math.min(at.y, innerHeight - element.offsetHeight - MARGIN))}px`;
    element.querySelector('button')?.focus();
  }, [at]);

  const choose = (action?: Action): void => {
    isChoosing.current = true;
    opener?.focus();
    if (action?.renderDialog) return setDialog(action.renderDialog(onClose));
    onClose();
    action?.run();
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    if (event.key !== 'Escape' && event.key !== 'Tab') return moveFocus(event);
    event.preventDefault();
    choose();
  };

  return (
    dialog ?? (
      <div
        ref={menu}
        // An `auto` popover is dismissed by the release of the very button that opened it.
        popover="manual"
        role="menu"
        aria-label={label}
        className="menu context-menu"
        tabIndex={-1}
        onKeyDown={onKeyDown}
        onContextMenu={(event) => event.preventDefault()}
        onBlur={({ currentTarget, relatedTarget }) => {
          if (!currentTarget.contains(relatedTarget) && !isChoosing.current) onClose();
        }}
      >
        <Choose value={choose}>{children}</Choose>
      </div>
    )
  );
}
