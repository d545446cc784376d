import './findings.css';
import { SEVERITIES } from '@shared/findings';
import { CircleCheck, ListChecks, ListFilter, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { typeFilter } from '../../core/log-settings';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { Segmented } from '../../ui/Choices';
import { Empty } from '../../ui/Empty';
import { Notice } from '../../ui/Notice';
import { ChecksReport } from './ChecksReport';
import { FindingGroups } from './FindingGroups';
import { Measures } from './Measures';
import { toneOf } from '../../widgets/findings/severity';

const VIEWS = [
  { value: 'traffic', label: 'This session' },
  { value: 'checks', label: 'Checks' },
  { value: 'measures', label: 'Latency and sizes' },
] as const;

const useViews = create<Record<string, (typeof VIEWS)[number]['value']>>(() => ({}));

function runChecks(session: string): void {
  useViews.setState({ [session]: 'checks' });
  goTo(session, { tab: 'findings' });
  attempt(engine.runChecks({ session }));
}

/** Beside the tab's label: how many rules have fired, in the colour of the most severe. */
export function FindingsMark(): ReactNode {
  const { id: session, live } = useSession();
  const { data: counts } = useEngine('findingCounts', { session }, { topic: `findings:${session}` });
  // The mark is on screen whichever tab is open.
  useCommand('runChecks', live && (() => runChecks(session)));
  const mostSevere = SEVERITIES.find((severity) => counts?.[severity]);
  if (!counts || !mostSevere) return undefined;
  return (
    <Badge
      tone={toneOf(mostSevere)}
      title={SEVERITIES.map((severity) => `${severity}: ${counts[severity]}`).join(', ')}
    >
      {counts.error + counts.warning + counts.info}
    </Badge>
  );
}

export function FindingsPane(): ReactNode {
  const { id: session, live } = useSession();
  const view = useViews((views) => views[session] ?? 'traffic');
  const { data: checks = {} } = useEngine('checks', live ? { session } : undefined, {
    topic: `findings:${session}`,
  });
  const { step } = checks;
  return (
    <div className="pane">
      <div className="toolbar">
        <Segmented
          label="View"
          value={view}
          options={VIEWS}
          onChange={(next) => useViews.setState({ [session]: next })}
        />
        <span className="grow muted truncate finding-step" role="status">
          {step && `${step}…`}
        </span>
        {view === 'traffic' && (
          <Button
            variant="quiet"
            icon={ListFilter}
            title="Filter the log by is:finding"
            onClick={() => typeFilter(session, 'is:finding')}
          >
            Show in the log
          </Button>
        )}
        {live && (
          <Button
            icon={step ? Square : ListChecks}
            onClick={() => (step ? attempt(engine.stopChecks({ session })) : runChecks(session))}
          >
            {step ? 'Stop the checks' : 'Run checks'}
          </Button>
        )}
      </div>
      {view === 'traffic' ? (
        <SessionFindings />
      ) : view === 'checks' ? (
        <ChecksReport checks={checks} />
      ) : (
        <Measures />
      )}
    </div>
  );
}

function SessionFindings(): ReactNode {
  const { id: session, live, indexed } = useSession();
  const { data, error } = useEngine('findings', { session }, { topic: `findings:${session}` });
  const { data: coverage } = useEngine('coverage', { session }, { topic: `calls:${session}`, costly: true });
  if (error) return <Empty title="The findings could not be read">{error}</Empty>;
  if (!data) return undefined;
  if (data.groups.length === 0 && !data.problem)
    return (
      <Empty icon={CircleCheck} title={indexed === undefined ? 'No findings' : 'None so far'}>
        {live
          ? 'Every frame is checked as it arrives, from both sides. Run checks to try what ordinary traffic does not.'
          : 'No rule fires on this recording.'}{' '}
        {coverage?.summary}
      </Empty>
    );
  return (
    <div className="scroll">
      {data.problem && <Notice tone="warning">{data.problem}</Notice>}
      <FindingGroups groups={data.groups} onShow={(frame) => goTo(session, { frame })} />
      <p className="padded muted">{coverage?.summary}</p>
    </div>
  );
}
