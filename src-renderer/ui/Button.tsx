import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  icon?: LucideIcon;
  variant?: 'primary' | 'risky' | 'quiet';
}

export function Button({ icon: Icon, variant, className = '', children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${variant ?? ''} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

/** A `caption` takes the icon’s place where the bar around it has room, and stands beside it where it has more. */
export function IconButton({
  label,
  caption,
  className = '',
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string; caption?: string }): ReactNode {
  return (
    <Button variant="quiet" className={`icon ${className}`} aria-label={label} title={label} {...rest}>
      {caption && <span className="button-caption">{caption}</span>}
    </Button>
  );
}
