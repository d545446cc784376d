import { messageOf } from '@shared/format';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { Button } from './Button';
import { Dialog } from './Dialog';

interface AskDialogProps {
  title: string;
  /** The label of the button that agrees. */
  action: string;
  /** The action is red, and the focus starts on Cancel. */
  risky?: boolean;
  wide?: boolean;
  /** Gets the named fields among the children. The dialog closes when it is done, or shows why it failed. */
  onAgree: (fields: FormData) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

export function AskDialog({
  title,
  action,
  risky,
  wide,
  onAgree,
  onClose,
  children,
}: AskDialogProps): ReactNode {
  const id = useId();
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    if (state.busy) return;
    setState({ busy: true });
    onAgree(new FormData(event.currentTarget)).then(onClose, (error: unknown) =>
      setState({ error: messageOf(error) }),
    );
  };
  const footer = (
    <>
      <Button data-autofocus={risky} onClick={onClose}>
        Cancel
      </Button>
      <Button type="submit" form={id} variant={risky ? 'risky' : 'primary'} aria-disabled={state.busy}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog title={title} wide={wide} onClose={onClose} footer={footer}>
      <form id={id} className="stack" onSubmit={submit}>
        {children}
        {state.error && (
          <p role="alert" className="tone-error">
            {state.error}
          </p>
        )}
      </form>
    </Dialog>
  );
}
