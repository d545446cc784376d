import './replay.css';
import type { ReplayView } from '@shared/api/replay';
import { Repeat2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { Empty } from '../../ui/Empty';
import { Split } from '../../ui/Split';
import { ReplayControls } from './ReplayControls';
import { StepDetail } from './StepDetail';
import { StepList } from './StepList';
import { useSetup } from './store';

/** The step that ran last, and at the end the first that went wrong. */
function noteworthy({ state, results }: ReplayView): number | undefined {
  const ran = Object.keys(results).map(Number);
  const isWrong = (number: number): boolean =>
    ['different', 'failed', 'not sent'].includes(results[number]?.status ?? '');
  return (state === 'ended' ? ran.find(isWrong) : undefined) ?? ran.at(-1);
}

export function ReplayPane(): ReactNode {
  const { id: session, live } = useSession();
  const { picked } = useSetup(session);
  const { data: steps, error } = useEngine(
    'replayPlan',
    { session },
    { topic: `calls:${session}`, costly: true },
  );
  const { data: run } = useEngine('replay', { session }, { topic: `replay:${session}` });
  if (error) return <Empty title="The calls cannot be listed">{error}</Empty>;
  if (!steps) return <Empty title="Reading the calls…" />;

  const step = steps[(picked ?? (run && noteworthy(run)) ?? 1) - 1];
  if (!step)
    return (
      <Empty icon={Repeat2} title="No calls to run again">
        {live ? 'The calls that you make show up here.' : 'The client made none in this recording.'}
      </Empty>
    );
  return (
    <>
      <ReplayControls steps={steps} run={run} />
      <Split
        id="comparing"
        panes={[
          {
            id: 'list',
            size: '29%',
            min: 200,
            content: <StepList steps={steps} run={run} selected={step.number} />,
          },
          { id: 'diff', min: 360, content: <StepDetail step={step} run={run} /> },
        ]}
      />
    </>
  );
}
