import type { AuthorizationExchange, RecordedStep } from '@shared/api/authorization';
import { stepLabel } from '@shared/authorization-steps';
import { visible } from '@shared/visible';
import { Check, ChevronRight, CircleAlert, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { JsonText } from '../../widgets/result/JsonText';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { Badge } from '../../ui/Badge';
import { Facts } from '../../ui/Facts';

const MARKS = {
  ok: { Icon: Check, tone: 'ok' },
  warning: { Icon: TriangleAlert, tone: 'warning' },
  failed: { Icon: CircleAlert, tone: 'error' },
};

function Body({ label, text }: { label: string; text: string }): ReactNode {
  const shown = visible(text, '\n\t');
  return (
    <>
      <span className="muted">{label}</span>
      {/^[{[]/.test(text) ? <JsonText text={shown} /> : <pre>{shown}</pre>}
    </>
  );
}

function Exchange({
  exchange: { seq, method, url, status, sent, received },
}: {
  exchange: AuthorizationExchange;
}): ReactNode {
  const { id } = useSession();
  return (
    <div className="authorization-exchange">
      <div className="row">
        <button
          type="button"
          className="link mono"
          title="Show it in the log"
          onClick={() => goTo(id, { frame: seq })}
        >
          {method} {visible(url)}
        </button>
        <Badge tone={status && status < 300 ? 'ok' : 'warning'}>{status ?? 'no response'}</Badge>
      </div>
      {sent && <Body label="Sent" text={sent} />}
      {received && <Body label="Received" text={received} />}
    </div>
  );
}

function Step({ step, open }: { step: RecordedStep; open: boolean }): ReactNode {
  const { outcome, message, expected, details = {}, exchanges } = step;
  const { Icon, tone } = Object.hasOwn(MARKS, outcome) ? MARKS[outcome] : MARKS.warning;
  const facts = Object.entries(details).map(([name, value]): [string, ReactNode] => [
    visible(name),
    <code key={name}>{visible(value)}</code>,
  ]);
  if (expected) facts.unshift(['Expected', visible(expected)]);
  const line = (
    <>
      <Icon className={`tone-${tone}`} role="img" aria-label={outcome} />
      <strong>{stepLabel(step.step)}</strong>{' '}
      <span className={outcome === 'ok' ? '' : `tone-${tone}`}>{visible(message)}</span>
    </>
  );
  if (facts.length + exchanges.length === 0) return <li className="authorization-line">{line}</li>;
  return (
    <li>
      <details open={open}>
        <summary className="authorization-line">
          {line}
          <ChevronRight className="muted" />
        </summary>
        <div className="stack authorization-evidence">
          {facts.length > 0 && <Facts facts={facts} />}
          {exchanges.map((exchange) => (
            <Exchange key={exchange.seq} exchange={exchange} />
          ))}
        </div>
      </details>
    </li>
  );
}

export function AuthorizationSteps({ steps }: { steps: RecordedStep[] }): ReactNode {
  const { login } = useSession();
  const list = useRef<HTMLOListElement>(null);
  const last = steps.at(-1);
  const newest = last?.seq;
  useEffect(() => {
    if (newest) list.current?.lastElementChild?.scrollIntoView({ block: 'start' });
  }, [newest]);
  return (
    <ol ref={list} className="scroll authorization-steps" aria-label="Authorization steps">
      {steps.map((step) => (
        <Step
          key={step.seq}
          step={step}
          open={step.outcome === 'failed' || (step === last && login?.for === 'step')}
        />
      ))}
    </ol>
  );
}
