import type { ChecksView, ReadinessItem } from '@shared/api/findings';
import { Check, CircleHelp, ListChecks, Minus, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { Empty } from '../../ui/Empty';
import { Notice } from '../../ui/Notice';
import { FindingGroups } from './FindingGroups';

const VERDICTS = {
  yes: [Check, 'tone-ok'],
  ok: [Check, 'tone-ok'],
  no: [X, 'muted'],
  failed: [TriangleAlert, 'tone-warning', 'no'],
  change: [TriangleAlert, 'tone-warning'],
  'not checked': [Minus, 'muted'],
  unknown: [CircleHelp, 'muted'],
  'not seen': [CircleHelp, 'muted'],
} as const;
const READINESS = { relies: 'change', clear: 'ok', 'not-seen': 'not seen' } as const;

type VerdictRow = [name: string, verdict: keyof typeof VERDICTS, detail: ReactNode];

function Verdicts({ title, rows, mono }: { title: string; rows: VerdictRow[]; mono?: boolean }): ReactNode {
  if (rows.length === 0) return undefined;
  return (
    <table className="finding-table verdicts">
      <caption>{title}</caption>
      <tbody>
        {rows.map(([name, verdict, detail]) => {
          const [Icon, tone, word = verdict] = VERDICTS[verdict];
          return (
            <tr key={name}>
              <th scope="row" className={mono ? 'mono' : ''}>
                {name}
              </th>
              <td className={tone}>
                <Icon /> {word}
              </td>
              <td className="muted">{detail}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function Readiness({ items }: { items: ReadinessItem[] }): ReactNode {
  const rows = items.map(({ feature, state, evidence, replacement }): VerdictRow => [
    feature,
    READINESS[state],
    <>
      {evidence} {state !== 'clear' && <span className="replacement">{replacement}</span>}
    </>,
  ]);
  return <Verdicts title="Ready for 2026-07-28" rows={rows} />;
}

export function ChecksReport({ checks: { report, step, error } }: { checks: ChecksView }): ReactNode {
  const { id: session, live } = useSession();
  // The session's own traffic shows what a check cannot provoke, such as the server's requests.
  const { data: seen = [] } = useEngine('readiness', { session }, { topic: `lists:${session}` });
  if (error) return <Empty title="The checks could not be run">{error}</Empty>;
  if (!report && step) return <Empty title="Checking…" />;
  if (!report && (live || seen.length === 0))
    return (
      <Empty icon={ListChecks} title={live ? 'No checks have run' : 'Checks need a server'}>
        {live
          ? 'They connect a second time, list everything and try the server’s edges: a foreign Origin, an unknown method, each protocol version. No tool is called.'
          : 'A recording with the initialize handshake gets its list of changes for 2026-07-28 here.'}
      </Empty>
    );

  const { groups = [], probes = [], revisions = [], failure, path, readiness = seen } = report ?? {};
  const show = (frame?: number): void =>
    attempt(
      engine.openRecording({ path }).then((opened) => opened && goTo(opened, { frame, tab: 'findings' })),
    );
  const found = groups.filter(({ findings }) => findings.length > 0);
  const merged = readiness.map(
    (item) => (item.state === 'not-seen' && seen.find(({ feature }) => feature === item.feature)) || item,
  );
  return (
    <div className="scroll" tabIndex={0} role="group" aria-label="Checks">
      {report && (
        <div className="finding-summary">
          {failure ? (
            <Notice tone="error" title={`The checks did not get to their end. ${failure.message}`}>
              {failure.advice}
            </Notice>
          ) : (
            <strong role="status">
              {found.some(({ muted }) => !muted)
                ? 'The checks found this.'
                : 'The checks found nothing wrong.'}
            </strong>
          )}{' '}
          <button type="button" className="link" onClick={() => show()}>
            Open their log
          </button>
          <p className="muted">{report.coverage.summary}</p>
        </div>
      )}
      <FindingGroups groups={found} onShow={show} />
      <div className="stack padded finding-tables">
        <Verdicts
          title="Protocol versions that the server accepts"
          mono
          rows={revisions.map(({ revision, accepted, detail }) => [
            revision,
            accepted === null ? 'unknown' : accepted ? 'yes' : 'no',
            detail,
          ])}
        />
        <Readiness items={merged} />
        <Verdicts
          title="Probes"
          rows={probes.map(({ title, passed, skipped, detail }) => [
            title,
            passed === null ? 'not checked' : passed ? 'yes' : 'failed',
            detail ?? skipped,
          ])}
        />
      </div>
    </div>
  );
}
