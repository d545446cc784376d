import type { ComponentProps, ReactNode } from 'react';
import { Button } from '../../ui/Button';

interface FieldButtonProps extends ComponentProps<typeof Button> {
  /** The field that it acts on. */
  name: string;
  action: string;
}

/** Named by its content, so that a field's label belongs to its control alone. */
export function FieldButton({ name, action, children, ...rest }: FieldButtonProps): ReactNode {
  return (
    <Button title={action} {...rest}>
      <span className="visually-hidden">{`${name}: ${action}`}</span>
      {children && <span aria-hidden>{children}</span>}
    </Button>
  );
}
