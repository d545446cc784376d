import { type ReactNode, Suspense, lazy } from 'react';
import type { JsonEditorProps } from './MonacoEditor';
import './editor.css';

const PREVIEW_LENGTH = 5000;
const MonacoEditor = lazy(() => import('./MonacoEditor'));

/** Fills its parent. */
export function JsonEditor(props: JsonEditorProps): ReactNode {
  return (
    <div className={props.onChange ? 'editor editable' : 'editor'}>
      <Suspense fallback={<pre>{props.value.slice(0, PREVIEW_LENGTH)}</pre>}>
        <MonacoEditor {...props} />
      </Suspense>
    </div>
  );
}
