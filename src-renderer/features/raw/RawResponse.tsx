import type { ReactNode } from 'react';
import { JsonEditor } from '../../widgets/editor/JsonEditor';
import { useEngine } from '../../core/use-engine';
import { ResultHeading } from '../../widgets/result/ResultHeading';
import { ResultPane } from '../../widgets/result/ResultPane';
import { FrameLink } from '../../widgets/session/FrameLink';
import { useSession } from '../../core/session-context';
import { Empty } from '../../ui/Empty';
import { useRaw } from '../../core/raw-state';

function FrameText({ seq }: { seq: number }): ReactNode {
  const { id: session } = useSession();
  const { data } = useEngine('recordText', { session, seq }, { keepPrevious: true });
  return data && <JsonEditor label="Reply" value={data.text} language={data.language} />;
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
        It is not a request, so no reply is due. None has come.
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

/** The whole frame that answered the last one sent. */
export function RawResponse(): ReactNode {
  const { id: session } = useSession();
  const { sent } = useRaw(session);
  const asked = useEngine('callView', sent === undefined ? undefined : { session, seq: sent }, {
    topic: `calls:${session}`,
  });
  const call = asked.data;
  if (sent === undefined || (call && !call.response))
    return <ResultPane call={call} hint="Send a frame to see the reply here." />;
  return (
    <section aria-label="Result" className="pane">
      {call?.response ? (
        <>
          <ResultHeading call={call} />
          <FrameText seq={call.response.seq} />
        </>
      ) : (
        'data' in asked && <NextFromServer sent={sent} />
      )}
    </section>
  );
}
