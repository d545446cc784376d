import type { Problem } from '@shared/api/schemas';
import { stringifyExact } from '@shared/json/exact';
import { depthOf, indent } from '@shared/json/text';
import { LIMITS } from '@shared/limits';
import { readSchema } from '@shared/schema/read';
import { branchesOf } from '@shared/schema/shape';
import { tryParseExact } from '@shared/schema/values';
import { type ReactNode, useMemo, useState } from 'react';
import { JsonEditor } from '../editor/JsonEditor';
import { Notice } from '../../ui/Notice';
import { syntaxErrorIn } from './syntax-error';
import { ProblemList } from './ProblemList';
import { RootFields } from './RootFields';
import './form.css';

interface ArgumentsEditorProps {
  /** JSON text. */
  schema: string | undefined;
  /** JSON text, and the only state: both views read it and write it. */
  value: string;
  onChange: (value: string) => void;
  view: 'form' | 'json';
  problems?: Problem[];
  readOnly?: boolean;
  /** Names the JSON editor. */
  label?: string;
}

const ANY_OBJECT = readSchema('{"type":"object"}');

export function ArgumentsEditor({
  schema,
  value,
  onChange,
  view,
  problems = [],
  readOnly,
  label = 'Arguments',
}: ArgumentsEditorProps): ReactNode {
  const shape = useMemo(() => {
    const read = readSchema(schema);
    return branchesOf(read).some((branch) => branch.kind === 'object') ? read : ANY_OBJECT;
  }, [schema]);
  const parsed = useMemo(
    () =>
      view === 'json' || depthOf(value) > LIMITS.jsonDepth ? undefined : tryParseExact(value.trim() || '{}'),
    [view, value],
  );
  const syntaxError = useMemo(
    () => (parsed === undefined ? syntaxErrorIn(value) : undefined),
    [parsed, value],
  );
  // The editor that stands in for the form stays until the user leaves it, even once the text is fixed.
  const [fixing, setFixing] = useState(false);

  if (parsed instanceof Map && !fixing)
    return (
      <RootFields
        key={schema}
        name={label}
        shape={shape}
        value={parsed}
        onChange={(next) => onChange(indent(stringifyExact(next)))}
        problems={problems}
        readOnly={readOnly}
      />
    );
  return (
    <div className="form-json" onFocus={() => setFixing(view === 'form')} onBlur={() => setFixing(false)}>
      {view === 'form' && <Notice tone="info">The form comes back once this text is a JSON object.</Notice>}
      <JsonEditor label={label} value={value} onChange={readOnly ? undefined : onChange} schema={schema} />
      <ProblemList problems={syntaxError ? [{ path: [], message: syntaxError }] : problems} />
    </div>
  );
}
