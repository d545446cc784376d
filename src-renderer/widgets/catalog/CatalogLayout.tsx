import { type ReactNode, useEffect, useLayoutEffect } from 'react';
import { fillWithResult, usePanes } from '../../core/panes';
import { useCommand } from '../../core/use-command';
import { Split } from '../../ui/Split';
import { CanFill } from '../result/FillButton';

/** The list, the form and the result, side by side. The three views share their sizes. */
export function CatalogLayout({
  list,
  form,
  result,
}: Record<'list' | 'form' | 'result', ReactNode>): ReactNode {
  const fills = usePanes(({ resultFills }) => resultFills);
  useCommand('maximizeResult', () => fillWithResult(!fills));
  useEffect(() => () => fillWithResult(false), []);
  // The focus does not stay in a pane that has gone, and returns to it afterwards.
  useLayoutEffect(() => {
    const focused = document.activeElement as HTMLElement | null;
    if (!fills || !focused?.closest('[data-fold="away"]')) return undefined;
    document.querySelector<HTMLElement>('section.result')?.focus();
    return () => queueMicrotask(() => focused.focus());
  }, [fills]);
  const fold = fills ? 'away' : undefined;
  return (
    <Split
      id="catalog"
      panes={[
        { id: 'list', size: '22%', min: 195, fold, content: list },
        { id: 'form', size: '42%', min: 280, fold, content: form },
        { id: 'result', size: '36%', min: 240, content: <CanFill value>{result}</CanFill> },
      ]}
    />
  );
}
