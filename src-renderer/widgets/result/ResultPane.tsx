import type { CallView } from '@shared/api/calls';
import { type ReactNode, useRef, useState } from 'react';
import { useSession } from '../../core/session-context';
import { Slot, useResultViews } from '../../core/slots';
import { Empty } from '../../ui/Empty';
import { Notice } from '../../ui/Notice';
import { ResponseView } from './ResponseView';
import { Pending } from './Pending';
import { ResultHeading } from './ResultHeading';
import { Stderr } from './Stderr';
import './results.css';

interface ResultPaneProps {
  call?: CallView;
  /** The form no longer holds what the call sent. */
  edited?: boolean;
  /** JSON text. */
  outputSchema?: string;
  /** What to do for a first result. */
  hint?: string;
  /** Stands in for the usual views of a response. */
  children?: ReactNode;
}

type CallProps = Pick<ResultPaneProps, 'outputSchema' | 'children'> & {
  call: CallView;
  onCancel: () => void;
};

function CallBody({ call, outputSchema, children, onCancel }: CallProps): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const added = useResultViews(call);
  const lasting = children ? undefined : added.find(({ lasts }) => lasts);
  const showsLasting = lasting !== undefined && (chosen ?? lasting.id) === lasting.id;
  return (
    <>
      {call.response ? (
        (children ?? (
          <ResponseView
            key={call.response.seq}
            call={call}
            response={call.response}
            outputSchema={outputSchema}
            added={added}
            chosen={chosen}
            onChoose={setChosen}
          />
        ))
      ) : (
        <div className="scroll stack result-body">
          {call.outcome === 'pending' ? (
            <Pending call={call} onCancel={onCancel} />
          ) : (
            <Notice tone="warning">{call.message}</Notice>
          )}
          <Stderr call={call} />
        </div>
      )}
      {lasting && (
        <div className="result-lasting" hidden={!showsLasting}>
          <lasting.View call={call} />
        </div>
      )}
    </>
  );
}

/** One call: its progress while it waits, then its response or why none came. */
export function ResultPane({ call, edited, outputSchema, hint, children }: ResultPaneProps): ReactNode {
  const { live } = useSession();
  const region = useRef<HTMLElement>(null);
  return (
    <section ref={region} aria-label="Result" tabIndex={-1} className="pane result">
      {call ? (
        <>
          <ResultHeading call={call} edited={edited} />
          <CallBody
            key={call.seq}
            call={call}
            outputSchema={outputSchema}
            onCancel={() => region.current?.focus()}
          >
            {children}
          </CallBody>
          <Slot name="resultDock" props={{ call }} />
        </>
      ) : (
        <Empty title={live ? 'No result yet' : 'No result'}>{live && hint}</Empty>
      )}
    </section>
  );
}
