import type { FuzzView } from '@shared/api/tests';
import { clip, formatCount, plural } from '@shared/format';
import { MAX_FUZZ_RUNS, MAX_FUZZ_SEED, verdictOf } from '@shared/fuzz';
import { visible } from '@shared/visible';
import { Dices, Play, Square } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { engine } from '../../core/engine';
import { shortcutOf } from '../../core/keys';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { useCommand } from '../../core/use-command';
import { useEngine } from '../../core/use-engine';
import { AskDialog } from '../../ui/AskDialog';
import { Button, IconButton } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { Notice } from '../../ui/Notice';
import { Split } from '../../ui/Split';
import type { Mark, Row } from '../../widgets/catalog/entries';
import { RowList } from '../../widgets/catalog/RowList';
import { FuzzResults } from './FuzzResults';
import { changeTests, useTests } from './store';

const TONES = { ok: 'ok', incomplete: 'warning', failed: 'error' } as const;

function rowOf({ name, unsafe }: { name: string; unsafe?: string }, run?: FuzzView): Row {
  const tool = run?.report.tools.find((each) => each.name === name);
  const verdict = tool && verdictOf(tool, run?.report.failures ?? []);
  const marks: (Mark | false | undefined)[] = [
    run?.progress?.tool.name === name
      ? { text: 'running', tone: 'accent' }
      : verdict && { text: verdict, tone: TONES[verdict] },
    unsafe ? { text: 'may write', tone: 'warning' } : !tool && { text: 'read-only' },
  ];
  return {
    id: name,
    name,
    detail: tool && plural(tool.calls, 'call'),
    marks: marks.filter((mark) => !!mark),
  };
}

function statusOf({ state, progress, report }: FuzzView): string {
  const failures = plural(report.failures.length, 'failure');
  const calls = report.tools.reduce((sum, tool) => sum + tool.calls, 0);
  if (state === 'ended')
    return calls > 0 ? `${failures} in ${plural(calls, 'call')} · seed ${report.seed}` : '';
  if (!progress) return 'Connecting';
  const { position, total, tool, shrinking } = progress;
  return `${shrinking ? 'Shrinking a failure of' : 'Fuzzing'} ${visible(tool.name)}, tool ${position} of ${formatCount(total)}`;
}

export function FuzzPage(): ReactNode {
  const { id: session } = useSession();
  const { fuzzed, runs, seed } = useTests(session);
  const { data: tools } = useEngine('fuzzTools', { session }, { topic: `lists:${session}` });
  const { data: run } = useEngine('fuzzRun', { session }, { topic: `test-run:${session}` });
  const [selected, setSelected] = useState<string>();
  const [isAsking, setAsking] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  const chosen = tools?.filter(({ name, unsafe }) => fuzzed?.includes(name) ?? !unsafe) ?? [];
  const names = chosen.map(({ name }) => name);
  const mayWrite = chosen.filter(({ unsafe }) => unsafe).map(({ name }) => name);
  const isRunning = run?.state === 'running';
  const canStart = !isRunning && chosen.length > 0;

  const numbers = { runs: runs ? Number(runs) : undefined, seed: seed ? Number(seed) : undefined };
  const start = (): Promise<void> => engine.startFuzz({ session, tools: names, mayWrite, ...numbers });
  const stop = isRunning && (() => attempt(engine.stopFuzz({ session })));
  const toggle = (name: string): void =>
    changeTests(session, {
      fuzzed: names.includes(name) ? names.filter((each) => each !== name) : [...names, name],
    });
  useCommand('send', canStart && (() => form.current?.requestSubmit()));
  useCommand('cancelCall', stop);

  const { position = 1, total = 1, tool } = run?.progress ?? {};
  const list = (
    <div className="pane">
      <p className="row muted tests-heading">
        {plural(chosen.length, 'tool')} chosen
        {mayWrite.length > 0 && `, ${formatCount(mayWrite.length)} may write`}
      </p>
      <RowList
        label="Tools to fuzz"
        rows={tools?.map((each) => rowOf(each, run)) ?? []}
        selected={selected ?? tools?.[0]?.name}
        onSelect={setSelected}
        checks={{ has: (name) => names.includes(name), toggle }}
      />
    </div>
  );
  const results = run ? (
    <FuzzResults run={run} />
  ) : (
    <Empty icon={Dices} title="Find the arguments that break a tool">
      Each chosen tool gets valid, boundary and invalid arguments from its schema, on a connection of its own.
    </Empty>
  );
  return (
    <>
      <form
        ref={form}
        className="toolbar tests-toolbar"
        onSubmit={(event) => {
          event.preventDefault();
          if (canStart && mayWrite.length > 0) setAsking(true);
          else if (canStart) attempt(start());
        }}
      >
        <Button
          type="submit"
          variant="primary"
          icon={Play}
          title={shortcutOf('send')}
          aria-disabled={!canStart}
        >
          Fuzz
        </Button>
        <IconButton icon={Square} label="Stop fuzzing" aria-disabled={!stop} onClick={stop || undefined} />
        <label className="row muted" title="The most calls for each tool">
          Runs
          <input
            type="number"
            className="input fuzz-number"
            placeholder="all"
            min={1}
            max={MAX_FUZZ_RUNS}
            value={runs}
            onChange={({ target }) => changeTests(session, { runs: target.value })}
          />
        </label>
        <label className="row muted" title="The same seed sends the same calls">
          Seed
          <input
            type="number"
            className="input fuzz-number"
            placeholder="random"
            min={0}
            max={MAX_FUZZ_SEED}
            value={seed}
            onChange={({ target }) => changeTests(session, { seed: target.value })}
          />
        </label>
        <span role="status" aria-label="Fuzzing" className="grow truncate">
          {run && statusOf(run)}
        </span>
        {isRunning && (
          <progress
            aria-label="Fuzzing"
            max={total}
            value={tool && position - 1 + tool.calls / Math.max(tool.planned, 1)}
          />
        )}
      </form>
      {tools?.length === 0 ? (
        <Empty icon={Dices} title="No tools to fuzz">
          The server has listed none.
        </Empty>
      ) : (
        <Split
          id="fuzz"
          panes={[
            { id: 'tools', size: '29%', min: 200, content: list },
            { id: 'failures', min: 320, content: results },
          ]}
        />
      )}
      {isAsking && (
        <AskDialog
          title="Fuzz tools that are not read-only?"
          action="Fuzz them"
          risky
          onAgree={start}
          onClose={() => setAsking(false)}
        >
          <p>
            Each gets hundreds of calls, with empty and missing arguments among them. Use a server whose data
            you can lose.
          </p>
          <Notice tone="warning" title={`${plural(mayWrite.length, 'tool')} may change things`}>
            {visible(clip(mayWrite.join(', '), 400))}
          </Notice>
        </AskDialog>
      )}
    </>
  );
}
