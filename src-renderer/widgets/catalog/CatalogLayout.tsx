import type { ReactNode } from 'react';
import { Split } from '../../ui/Split';

/** The list, the form and the result, side by side. The three tabs share their sizes. */
export function CatalogLayout({
  list,
  form,
  result,
}: Record<'list' | 'form' | 'result', ReactNode>): ReactNode {
  return (
    <Split
      id="catalog"
      panes={[
        { id: 'list', size: '22%', min: 195, content: list },
        { id: 'form', size: '42%', min: 280, content: form },
        { id: 'result', size: '36%', min: 240, content: result },
      ]}
    />
  );
}
