import { formatDuration, messageOf } from '@shared/format';
import type { HeldFrame } from '@shared/intercept/state';
import { compact, indent } from '@shared/json/text';
import { tryParse } from '@shared/json/values';
import { CirclePause, Play, Reply, Trash2 } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { engine } from '../../core/engine';
import { goTo } from '../../core/navigation';
import { perSession } from '../../core/per-session';
import { useSession } from '../../core/session-context';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { Problem } from '../../ui/Notice';
import { singlePress } from '../../ui/single-press';
import { useNow } from '../../ui/use-now';
import { RowList } from '../../widgets/catalog/RowList';
import { JsonEditor } from '../../widgets/editor/JsonEditor';
import { EXAMPLE_RESULT } from './rule-draft';

interface Draft {
  text?: string;
  /** Set while the user writes a response in the server's place. */
  response?: string;
}

/** By held frame, so that a visit to another view loses nothing. */
const drafts = perSession<Record<string, Draft | undefined>>({});

const nounOf = ({ side }: HeldFrame): string => (side === 'client' ? 'request' : 'response');

function HeldList({
  held,
  selected,
  onSelect,
}: {
  held: HeldFrame[];
  selected: string;
  onSelect: (id: string) => void;
}): ReactNode {
  const now = useNow(1000);
  const rows = held.map((frame) => ({
    id: frame.id,
    name: `#${frame.seq} ${frame.method} ${frame.name}`,
    marks: [{ text: `${nounOf(frame)} held`, tone: 'warning' as const }],
    detail: `The host has waited ${formatDuration(Math.max(1, Math.round((now - Date.parse(frame.since)) / 1000)) * 1000)}`,
  }));
  return <RowList label="Held frames" rows={rows} selected={selected} onSelect={onSelect} />;
}

function HeldEditor({ frame, onDone }: { frame: HeldFrame; onDone: () => void }): ReactNode {
  const { id: session } = useSession();
  const { id, seq } = frame;
  const { data: original, error } = useEngine('heldText', { session, id });
  const shown = useMemo(
    () => (original && tryParse(original) !== undefined ? indent(original) : original),
    [original],
  );
  const { text, response } = drafts.useOf(session)[id] ?? {};
  const [problem, setProblem] = useState<string>();
  const isEdited = text !== undefined && text !== shown;
  const change = (fields: Draft): void => {
    setProblem(undefined);
    drafts.change(session, { [id]: { text, response, ...fields } });
  };
  // The next frame takes this one's place, so the second click of a double click must not reach it.
  const once = (action: () => Promise<void>): ReturnType<typeof singlePress> =>
    singlePress(() => {
      onDone();
      action().then(
        () => drafts.change(session, { [id]: undefined }),
        (failure: unknown) => setProblem(messageOf(failure)),
      );
    });
  const resume = (): Promise<void> =>
    engine.resumeHeld({
      session,
      id,
      text: isEdited ? (tryParse(text) === undefined ? text : compact(text)) : undefined,
    });

  if (shown === undefined) return <Problem text={error} />;
  return (
    <>
      <div className="grow intercept-frame">
        {response === undefined ? (
          <JsonEditor
            key="frame"
            label={`The held ${nounOf(frame)}`}
            value={text ?? shown}
            onChange={(next) => change({ text: next })}
          />
        ) : (
          <JsonEditor
            key="response"
            label="Your response"
            value={response}
            onChange={(next) => change({ response: next })}
          />
        )}
      </div>
      <Problem text={problem} />
      <div className="send-bar">
        {response === undefined ? (
          <>
            <Button variant="primary" icon={Play} {...once(resume)}>
              {isEdited ? 'Resume as edited' : 'Resume'}
            </Button>
            {frame.side === 'client' && (
              <Button
                icon={Reply}
                title="The server never sees the request"
                onClick={() => change({ response: indent(`{"result":${EXAMPLE_RESULT}}`) })}
              >
                Respond yourself
              </Button>
            )}
            <Button
              icon={Trash2}
              title="The host gets no response"
              {...once(() => engine.dropHeld({ session, id }))}
            >
              Drop
            </Button>
          </>
        ) : (
          <>
            <Button
              variant="primary"
              icon={Reply}
              {...once(() => engine.respondToHeld({ session, id, text: response }))}
            >
              Send to the host
            </Button>
            <Button onClick={() => change({ response: undefined })}>Back to the request</Button>
          </>
        )}
        <span className="grow" />
        {isEdited && tryParse(text) === undefined && <span className="tone-warning">This is not JSON.</span>}
        <button
          type="button"
          className="link"
          title="Show it in the log"
          onClick={() => goTo(session, { frame: seq })}
        >
          #{seq}
        </button>
      </div>
    </>
  );
}

export function HeldFrames({ held }: { held: HeldFrame[] }): ReactNode {
  const [picked, setPicked] = useState<string>();
  const pane = useRef<HTMLElement>(null);
  const frame = held.find(({ id }) => id === picked) ?? held[0];
  return (
    <section ref={pane} className="pane intercept-held" aria-label="Held" tabIndex={-1}>
      {frame ? (
        <>
          <HeldList held={held} selected={frame.id} onSelect={setPicked} />
          <HeldEditor key={frame.id} frame={frame} onDone={() => pane.current?.focus()} />
        </>
      ) : (
        <Empty icon={CirclePause} title="Nothing is held">
          A frame that a rule holds waits here until you edit and resume it, respond to it or drop it.
        </Empty>
      )}
    </section>
  );
}
