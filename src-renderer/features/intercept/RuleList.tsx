import type { RuleView } from '@shared/api/intercept';
import { plural } from '@shared/format';
import { explainRule } from '@shared/intercept/explain';
import type { InterceptRule } from '@shared/intercept/rule';
import { ArrowUp, Pencil, Plus, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { Badge } from '../../ui/Badge';
import { Button, IconButton } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { singlePress } from '../../ui/single-press';
import { RuleDialog } from './RuleDialog';
import { changeRules } from './use-interception';

const NEW_RULE: InterceptRule = { when: 'method:tools/call', hold: 'request' };
const ORIGINS = { file: 'from the rules file', other: 'from another window' };

function countOf({ rule, applied }: RuleView): string {
  if (rule.times !== undefined && applied >= rule.times) return 'used up';
  return applied === 0 ? 'not applied yet' : `applied ${plural(applied, 'time')}`;
}

interface RuleActionsProps {
  rule: InterceptRule;
  /** Among the window's own rules. */
  position: number;
  onEdit: () => void;
  onRemove: () => void;
}

function RuleActions({ rule, position, onEdit, onRemove }: RuleActionsProps): ReactNode {
  const { id: session } = useSession();
  const remove = (): void => {
    onRemove();
    attempt(changeRules(session, (all) => all.toSpliced(position, 1)));
  };
  const raise = (): void =>
    attempt(changeRules(session, (all) => all.toSpliced(position, 1).toSpliced(position - 1, 0, rule)));
  return (
    <>
      {position > 0 && (
        <IconButton icon={ArrowUp} label={`Try rule ${position + 1} earlier`} {...singlePress(raise)} />
      )}
      <IconButton icon={Pencil} label={`Edit rule ${position + 1}`} onClick={onEdit} />
      <IconButton icon={X} label={`Remove rule ${position + 1}`} {...singlePress(remove)} />
    </>
  );
}

export function RuleList({ rules }: { rules: RuleView[] }): ReactNode {
  const [editing, setEditing] = useState<{ rule: InterceptRule; position?: number }>();
  const addButton = useRef<HTMLButtonElement>(null);
  const own = rules.filter(({ from }) => from === 'caller');
  return (
    <section className="pane" aria-label="Rules">
      <div className="toolbar">
        <h2 className="grow">Rules</h2>
        <Button ref={addButton} icon={Plus} onClick={() => setEditing({ rule: NEW_RULE })}>
          New rule
        </Button>
      </div>
      {rules.length === 0 ? (
        <Empty title="Everything passes untouched">
          Add a rule to hold, delay, change or fail the host’s calls. Rules set here end with this window.
        </Empty>
      ) : (
        <div className="scroll" tabIndex={0}>
          <ol className="intercept-rules">
            {rules.map((view, at) => (
              <li key={at}>
                <p>{explainRule(view.rule)}</p>
                <div className="row">
                  <span className="muted grow">{countOf(view)}</span>
                  {view.from === 'caller' ? (
                    <RuleActions
                      rule={view.rule}
                      position={own.indexOf(view)}
                      onEdit={() => setEditing({ rule: view.rule, position: own.indexOf(view) })}
                      onRemove={() => addButton.current?.focus()}
                    />
                  ) : (
                    <Badge>{ORIGINS[view.from]}</Badge>
                  )}
                </div>
              </li>
            ))}
          </ol>
          <p className="muted padded">
            The first rule that matches applies. Rules set here end with this window.
          </p>
        </div>
      )}
      {editing && <RuleDialog {...editing} onClose={() => setEditing(undefined)} />}
    </section>
  );
}
