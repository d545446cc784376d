import type { SessionSummary } from '@shared/api/workspace';
import { messageOf } from '@shared/format';
import { type ReactNode, useId, useState } from 'react';
import { engine } from '../../core/engine';
import { useEngine } from '../../core/use-engine';
import { goTo, usePlace } from '../../core/navigation';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Problem } from '../../ui/Notice';
import { type Values, VariableFields } from './VariableFields';

/** Asks for what an imported server needs before it starts. After Cancel, a restart asks again. */
export function ValuesPrompt({ session: { id, name } }: { session: SessionSummary }): ReactNode {
  const { data } = useEngine('missingValues', { session: id }, { topic: `log:${id}` });
  const [typed, setTyped] = useState<Values>({});
  const [remember, setRemember] = useState(false);
  const cancelledAt = usePlace(id, 'declinedValues');
  const [problem, setProblem] = useState<string>();
  const formId = useId();
  if (!data || data.variables.length === 0 || data.attempt === cancelledAt) return undefined;

  const { variables, attempt } = data;
  const cancel = (): void => goTo(id, { declinedValues: attempt });
  const values = Object.fromEntries(
    variables.map((each) => [each.name, typed[each.name] || each.default || '']),
  );
  const footer = (
    <>
      <label className="row grow">
        <input type="checkbox" checked={remember} onChange={(event) => setRemember(event.target.checked)} />
        Remember in the server’s settings
      </label>
      <Button onClick={cancel}>Cancel</Button>
      <Button variant="primary" type="submit" form={formId}>
        Connect
      </Button>
    </>
  );
  return (
    <Dialog title={`Values for ${name}`} onClose={cancel} footer={footer}>
      <form
        id={formId}
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          engine
            .giveValues({ session: id, values, remember })
            .catch((error: unknown) => setProblem(messageOf(error)));
        }}
      >
        <VariableFields variables={variables} values={typed} onChange={setTyped} />
      </form>
      <Problem text={problem} />
    </Dialog>
  );
}
