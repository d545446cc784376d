import './hosts.css';
import type { CallView } from '@shared/api/calls';
import { formatTokens, TOKENIZER } from '@shared/tokens';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { useHostChoice } from '../../core/host-choice';
import type { ResultViewSlot } from '../../core/slots';
import { useEngine } from '../../core/use-engine';
import { Problem } from '../../ui/Notice';
import { Issues } from './Issues';

const useShownHost = create<{ id?: string }>(() => ({}));

/** A tool's result as one host passes it to its model. */
function ModelResult({ call: { seq } }: { call: CallView }): ReactNode {
  const { data: hosts, error } = useEngine('hostResults', { ...useHostChoice(), seq });
  const { id: wanted } = useShownHost();
  if (!hosts) return <Problem text={error} />;
  const host = hosts.find(({ id }) => id === wanted) ?? hosts[0];
  if (!host) return <p className="muted">No host is chosen in the Hosts view.</p>;
  const { label, result, clipped } = host;
  return (
    <>
      <div className="row">
        <select
          className="input"
          aria-label="Host"
          value={host.id}
          onChange={({ target }) => useShownHost.setState({ id: target.value })}
        >
          {hosts.map((each) => (
            <option key={each.id} value={each.id}>
              {each.label}
              {each.result?.issues.length
                ? ` (${each.result.status === 'altered' ? 'changed' : 'lost'})`
                : ''}
            </option>
          ))}
        </select>
        {result && (
          <span className="muted">
            {formatTokens(result.tokens)} ({TOKENIZER})
          </span>
        )}
      </div>
      <Issues host={label} issues={result?.issues ?? []} />
      {result?.seen ? (
        <pre dir="auto">{result.seen}</pre>
      ) : (
        <p className="muted">
          {result ? 'The model gets no text.' : `Nothing is known of what ${label} does with it.`}
        </p>
      )}
      {clipped && <p className="muted">Only the start is shown.</p>}
    </>
  );
}

export const MODEL_RESULT: ResultViewSlot = {
  id: 'model',
  label: 'As the model gets it',
  useApplies: ({ method, outcome }) =>
    method === 'tools/call' && (outcome === 'ok' || outcome === 'tool-error'),
  View: ModelResult,
};
