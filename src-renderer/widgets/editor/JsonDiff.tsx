import { type ReactNode, Suspense, lazy } from 'react';
import type { JsonDiffProps } from './MonacoDiff';
import './editor.css';

const MonacoDiff = lazy(() => import('./MonacoDiff'));

/** Two texts side by side, read-only. Fills its parent. */
export function JsonDiff(props: JsonDiffProps): ReactNode {
  return (
    <div className="editor" role="group" aria-label={props.label}>
      <Suspense>
        <MonacoDiff {...props} />
      </Suspense>
    </div>
  );
}
