import { messageOf } from '@shared/format';
import type { InterceptRule } from '@shared/intercept/rule';
import { type ChangeEvent, type KeyboardEvent, type ReactNode, useState } from 'react';
import { useSession } from '../../core/session-context';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Problem } from '../../ui/Notice';
import { RowsEditor } from '../../ui/RowsEditor';
import { JsonEditor } from '../../widgets/editor/JsonEditor';
import { type Action, ACTIONS, draftOf, type RuleDraft, ruleOf, takesDelay } from './rule-draft';
import { changeRules } from './use-interception';
import './intercept.css';

interface RuleDialogProps {
  rule: InterceptRule;
  /** Among the window's own rules. A new rule has none, and goes first. */
  position?: number;
  onClose: (saved: boolean) => void;
}

const PATCH_COLUMNS = [
  { label: 'Path', placeholder: '$.result.structuredContent.total', grow: 2 },
  { label: 'JSON value', placeholder: '0 or "text"' },
];
const HEADER_COLUMNS = [
  { label: 'Header', placeholder: 'Retry-After' },
  { label: 'Value', placeholder: '5' },
];

export function RuleDialog({ rule, position, onClose }: RuleDialogProps): ReactNode {
  const { id: session } = useSession();
  const [draft, setDraft] = useState(() => draftOf(rule));
  const [problem, setProblem] = useState<string>();
  const [isSaving, setSaving] = useState(false);
  const { action } = draft;
  const change = (fields: Partial<RuleDraft>): void => setDraft((earlier) => ({ ...earlier, ...fields }));
  const save = (): void => {
    if (isSaving) return;
    setSaving(true);
    const next = ruleOf(draft);
    changeRules(session, (rules: unknown[]) =>
      position === undefined ? [next, ...rules] : rules.with(position, next),
    ).then(
      () => onClose(true),
      (error: unknown) => {
        setSaving(false);
        setProblem(messageOf(error));
      },
    );
  };
  const field = (
    key: 'when' | 'times' | 'seconds' | 'status',
    label: string,
    placeholder = '',
  ): ReactNode => (
    <label>
      <span>{label}</span>
      <input
        className="input mono"
        spellCheck={false}
        placeholder={placeholder}
        value={draft[key]}
        onChange={(event: ChangeEvent<HTMLInputElement>) => change({ [key]: event.target.value })}
        onKeyDown={(event: KeyboardEvent) => event.key === 'Enter' && save()}
      />
    </label>
  );
  const footer = (
    <Button variant="primary" aria-disabled={isSaving} onClick={save}>
      {position === undefined ? 'Add rule' : 'Save rule'}
    </Button>
  );
  return (
    <Dialog
      title={position === undefined ? 'New rule' : 'Edit the rule'}
      onClose={() => onClose(false)}
      footer={footer}
    >
      <div className="serving-fields">
        {field('when', 'When', 'A filter on the request, such as name:search')}
        <label>
          <span>Action</span>
          <select
            className="input"
            value={action}
            onChange={(event) => change({ action: event.target.value as Action })}
          >
            {Object.entries(ACTIONS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </label>
        {action === 'status' && field('status', 'Status')}
        {takesDelay(action) && field('seconds', 'Delay in seconds', action === 'delay' ? '30' : 'none')}
        {field('times', 'Times', 'every time')}
      </div>
      {(action === 'error' || action === 'result') && (
        <>
          <p className="muted">The host gets this {action}, and the server never sees the request.</p>
          <div className="intercept-json">
            <JsonEditor
              key={action}
              label={`The ${action}`}
              value={draft[action]}
              onChange={(text) => change({ [action]: text })}
            />
          </div>
        </>
      )}
      {action === 'patch' && (
        <>
          <p className="muted">A path in $.params changes the request, and any other the response.</p>
          <RowsEditor
            noun="path"
            columns={PATCH_COLUMNS}
            rows={draft.patch}
            onChange={(patch) => change({ patch })}
          />
        </>
      )}
      {action === 'status' && (
        <RowsEditor
          noun="header"
          columns={HEADER_COLUMNS}
          rows={draft.headers}
          onChange={(headers) => change({ headers })}
        />
      )}
      <Problem text={problem} />
    </Dialog>
  );
}
