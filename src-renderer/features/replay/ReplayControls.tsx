import type { Consent, PlannedStep, ReplayView, StepStatus } from '@shared/api/replay';
import { formatCount, messageOf, plural } from '@shared/format';
import { Check, Play, ScrollText, Square, StepForward } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { shortcutOf } from '../../core/keys';
import { useCommand } from '../../core/use-command';
import { IgnoredPaths } from '../../widgets/diff/IgnoredPaths';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { AskDialog } from '../../ui/AskDialog';
import { Button, IconButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { ConsentDialog } from './ConsentDialog';
import { changeSetup, useSetup } from './store';
import { TargetChoice, TypedTarget } from './TargetChoice';
import { WritingCalls, writingNames } from './WritingCalls';

const STATUSES: StepStatus[] = ['same', 'different', 'failed', 'not sent', 'skipped'];

function summaryOf({ state, current, results }: ReplayView): string {
  const statuses = Object.values(results).map(({ status }) => status);
  const totals = STATUSES.flatMap((status) => {
    const count = statuses.filter((each) => each === status).length;
    return count > 0 ? `${formatCount(count)} ${status}` : [];
  }).join(', ');
  if (state === 'ended') return totals;
  return `${state === 'running' ? 'Running' : 'Paused before'} call ${current ?? ''}${totals && `: ${totals}`}`;
}

export function ReplayControls({ steps, run }: { steps: PlannedStep[]; run?: ReplayView }): ReactNode {
  const { id: session } = useSession();
  const { target, leftOut, allowed } = useSetup(session);
  const [needed, setNeeded] = useState<{ consent: Consent; pause: boolean }>();
  const [confirming, setConfirming] = useState(false);
  const [problem, setProblem] = useState<string>();
  const state = run?.state ?? 'ended';
  const sendable = steps.filter(({ skip }) => !skip);
  const chosen = sendable.filter(({ number }) => !leftOut.has(number));
  const statuses = Object.values(run?.results ?? {}).map(({ status }) => status);
  const hasFailed =
    run?.failure !== undefined || statuses.includes('failed') || statuses.includes('not sent');
  const toCome = state === 'paused' ? chosen.filter(({ number }) => !run?.results[number]) : chosen;
  const allowedNames = allowed?.target === target ? allowed.names : [];
  const unconfirmed = writingNames(toCome).filter((name) => !allowedNames.includes(name));
  const allow = (): void =>
    changeSetup(session, { allowed: { target, names: [...allowedNames, ...unconfirmed] } });

  const start = async (
    pause: boolean,
    secrets?: Record<string, string>,
    confirmed = false,
  ): Promise<void> => {
    changeSetup(session, { picked: undefined });
    // A mistyped secret has to be open to correction.
    const again = run?.failure !== undefined;
    const consent =
      state !== 'paused' &&
      target.kind === 'own' &&
      !secrets &&
      (await engine.replayConsent({ session, again }));
    if (consent) return setNeeded({ consent, pause });
    // The consent dialog names the calls that may write too.
    if (secrets || confirmed) allow();
    else if (!pause && unconfirmed.length > 0) return setConfirming(true);
    if (state === 'paused') return engine.continueReplay({ session, pause });
    const on = target.kind === 'own' ? { ...target, secrets } : target;
    await engine.startReplay({ session, target: on, steps: chosen.map(({ number }) => number), pause });
  };
  const canGo = state === 'paused' || (state === 'ended' && chosen.length > 0);
  const go = (pause: boolean, secrets?: Record<string, string>, confirmed = false): void => {
    if (!canGo) return;
    setProblem(undefined);
    start(pause, secrets, confirmed).catch((error: unknown) => setProblem(messageOf(error)));
  };
  const stop = state !== 'ended' && (() => attempt(engine.stopReplay({ session })));
  const accept =
    state === 'ended' &&
    statuses.length > 0 &&
    !hasFailed &&
    (() => attempt(engine.acceptReplay({ session }).then((opened) => goTo(opened, { tab: 'replay' }))));
  useCommand('send', canGo && (() => go(false)));
  useCommand('replayStep', canGo && (() => go(true)));
  useCommand('cancelCall', stop);
  useCommand('acceptReplay', accept);

  const all = chosen.length === sendable.length ? 'Run all' : `Run ${formatCount(chosen.length)}`;
  return (
    <>
      <div className="toolbar replay-bar">
        {/* `disabled` would drop the focus. */}
        <Button
          variant="primary"
          className="replay-run"
          icon={Play}
          title={shortcutOf('send')}
          aria-disabled={!canGo}
          onClick={() => go(false)}
        >
          {state === 'paused' ? 'Continue' : all}
        </Button>
        <IconButton
          icon={StepForward}
          label="Run one call"
          title={`Run one call (${shortcutOf('replayStep')})`}
          aria-disabled={!canGo}
          onClick={() => go(true)}
        />
        <IconButton icon={Square} label="Stop the replay" aria-disabled={!stop} onClick={stop || undefined} />
        <TargetChoice locked={state !== 'ended'} />
        <span role="status" aria-label="Replay" className="truncate replay-summary">
          {run && summaryOf(run)}
        </span>
        <IgnoredPaths suggested={run?.suggested} />
        <IconButton
          icon={ScrollText}
          label="Open this run’s frames"
          aria-disabled={!run}
          onClick={run && (() => attempt(engine.openRecording({ path: run.path })))}
        />
        <Button
          icon={Check}
          title="Keep this run in the library as the new baseline. This recording stays as it is."
          aria-disabled={!accept}
          onClick={accept || undefined}
        >
          Save as new baseline
        </Button>
      </div>
      <TypedTarget onSubmit={() => go(false)} />
      {(problem ?? run?.failure) && (
        <div className="replay-strip" role="alert" tabIndex={0}>
          <Notice tone="error" title={problem ?? run?.failure?.message}>
            {!problem && run?.failure?.advice}
            {!problem && run?.failure?.evidence && <pre>{run.failure.evidence.join('\n')}</pre>}
          </Notice>
        </div>
      )}
      {confirming && (
        <AskDialog
          title="Run calls that are not read-only?"
          action={`Run ${plural(toCome.length, 'call')}`}
          risky
          onAgree={async () => go(false, undefined, true)}
          onClose={() => setConfirming(false)}
        >
          <p>They are sent to the server again, and what they change there cannot be undone from here.</p>
          <WritingCalls steps={toCome} />
        </AskDialog>
      )}
      {needed && (
        <ConsentDialog
          consent={needed.consent}
          steps={chosen}
          onClose={() => setNeeded(undefined)}
          onConfirm={(secrets) => {
            setNeeded(undefined);
            go(needed.pause, secrets);
          }}
        />
      )}
    </>
  );
}
