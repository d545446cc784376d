import type { ReactNode } from 'react';
import { JsonEditor } from '../../widgets/editor/JsonEditor';
import { useEngine } from '../../core/use-engine';
import { ResultPane } from '../../widgets/result/ResultPane';
import { FrameLink } from '../../widgets/session/FrameLink';
import { useSession } from '../../core/session-context';
import { Empty } from '../../ui/Empty';
import { useRaw } from '../../core/raw-state';

function FrameText({ seq }: { seq: number }): ReactNode {
  const { id: session } = useSession();
  const { data } = useEngine('recordText', { session, seq }, { keepPrevious: true });
  return data && <JsonEditor label="Response" value={data.text} language={data.language} />;
}

/** For text that is not a request there is no id to match, so this shows whatever the server says next. */
function NextFromServer({ sent }: { sent: number }): ReactNode {
  const { id: session } = useSession();
  const query = { session, mode: 'wire', seq: sent, step: 1 } as const;
  const live = { topic: `log:${session}` } as const;
  const { data: payload } = useEngine('logFind', { ...query, filter: 'from:server size>0b' }, live);
  // On HTTP the status comes first, and is worth the space only where no body follows.
  const { data: anything } = useEngine('logFind', { ...query, filter: 'from:server' }, live);
  const next = payload ?? anything;
  if (!next)
    return (
      <Empty title="Sent">
        It is not a request, so no response is due. None has come.
        <FrameLink seq={sent} />
      </Empty>
    );
  return (
    <>
      <div className="toolbar">
        <h2 className="grow truncate">Next from the server</h2>
        <FrameLink seq={next.seq} />
      </div>
      <FrameText seq={next.seq} />
    </>
  );
}

/** The whole frame that responds to the last one sent. */
export function RawResponse(): ReactNode {
  const { id: session } = useSession();
  const { sent } = useRaw(session);
  const view = useEngine('callView', sent === undefined ? undefined : { session, seq: sent }, {
    topic: `calls:${session}`,
  });
  const call = view.data;
  if (sent === undefined || call)
    return (
      <ResultPane call={call} hint="Send a frame to see the response here.">
        {call?.response && <FrameText seq={call.response.seq} />}
      </ResultPane>
    );
  return (
    <section aria-label="Result" className="pane">
      {'data' in view && <NextFromServer sent={sent} />}
    </section>
  );
}
