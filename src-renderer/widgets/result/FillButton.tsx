import { Maximize2, Minimize2 } from 'lucide-react';
import { createContext, type ReactNode, use } from 'react';
import { shortcutOf } from '../../core/keys';
import { fillWithResult, usePanes } from '../../core/panes';
import { IconButton } from '../../ui/Button';

/** True inside a layout whose other panes give way to the result. */
export const CanFill = createContext(false);

export function FillButton(): ReactNode {
  const fills = usePanes(({ resultFills }) => resultFills === true);
  if (!use(CanFill)) return undefined;
  return (
    <IconButton
      icon={fills ? Minimize2 : Maximize2}
      label="Maximize the result"
      title={`${fills ? 'Restore the panes' : 'Maximize the result'} (${shortcutOf('maximizeResult')})`}
      aria-pressed={fills}
      onClick={() => fillWithResult(!fills)}
    />
  );
}
