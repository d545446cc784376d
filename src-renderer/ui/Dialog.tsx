import { X } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { IconButton } from './Button';

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  /** The buttons. */
  footer?: ReactNode;
  children: ReactNode;
}

/** Chromium gives a field the focus back without its caret, so that Ctrl+A would select the page. */
function restoreCaret(): void {
  const field = document.querySelector<HTMLElement>(':is(input, textarea):focus');
  field?.blur();
  field?.focus({ preventScroll: true });
}

/** Props that make a `dialog` modal while it is rendered. Focus starts on `[data-autofocus]` or the first field, and goes back when it closes. */
export function useModal(onClose: () => void): ComponentProps<'dialog'> {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    const first =
      dialog?.querySelector<HTMLElement>('[data-autofocus]') ??
      dialog?.querySelector<HTMLElement>('input, textarea, select');
    first?.focus();
    return () => {
      dialog?.close();
      restoreCaret();
    };
  }, []);
  return {
    ref,
    onCancel(event) {
      event.preventDefault();
      event.stopPropagation();
      onClose();
    },
  };
}

export function Dialog({ title, onClose, wide, footer, children }: DialogProps): ReactNode {
  const titleId = useId();
  return (
    <dialog {...useModal(onClose)} className={wide ? 'dialog wide' : 'dialog'} aria-labelledby={titleId}>
      <div className="toolbar">
        <h2 id={titleId} className="grow truncate">
          {title}
        </h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      <div className="scroll padded stack">{children}</div>
      {footer && <footer className="toolbar">{footer}</footer>}
    </dialog>
  );
}
