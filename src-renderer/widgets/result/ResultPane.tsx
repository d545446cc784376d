import type { CallView } from '@shared/api/calls';
import { type ReactNode, useRef } from 'react';
import { useSession } from '../../core/session-context';
import { Empty } from '../../ui/Empty';
import { Notice } from '../../ui/Notice';
import { ResponseView } from './ResponseView';
import { Pending } from './Pending';
import { ResultHeading } from './ResultHeading';
import './results.css';

interface ResultPaneProps {
  call?: CallView;
  /** JSON text. */
  outputSchema?: string;
  /** What to do for a first result. */
  hint?: string;
}

/** One call: its progress while it waits, then its response or why none came. */
export function ResultPane({ call, outputSchema, hint }: ResultPaneProps): ReactNode {
  const { live } = useSession();
  const region = useRef<HTMLElement>(null);
  return (
    <section ref={region} aria-label="Result" tabIndex={-1} className="pane result">
      {!call ? (
        <Empty title={live ? 'No result yet' : 'No result'}>{live && hint}</Empty>
      ) : call.response ? (
        <ResponseView
          key={call.response.seq}
          call={call}
          answer={call.response}
          outputSchema={outputSchema}
        />
      ) : (
        <>
          <ResultHeading call={call} />
          <div className="scroll stack result-body">
            {call.outcome === 'pending' ? (
              <Pending call={call} onCancel={() => region.current?.focus()} />
            ) : (
              <Notice tone="warning">{call.message}</Notice>
            )}
          </div>
        </>
      )}
    </section>
  );
}
