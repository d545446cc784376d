// Findings in the detail pane.
import type { ExplainedFinding } from '@shared/api/findings';
import { spanAt } from '@shared/json/text';
import type { ReactNode } from 'react';
import type { Mark } from '../editor/marks';
import { useEngine } from '../../core/use-engine';
import type { DetailSubject } from '../../core/detail-subject';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { FindingNotice } from './FindingNotice';

const NONE: ExplainedFinding[] = [];

export function useFindingsAt(seqs: number[]): ExplainedFinding[] {
  const { id: session } = useSession();
  return useEngine('findingsAt', { session, seqs }, { topic: `findings:${session}` }).data ?? NONE;
}

/** Those of both halves of an exchange, since they share a row. */
export function FindingsSection({ part, parts }: DetailSubject): ReactNode {
  const { id: session } = useSession();
  const findings = useFindingsAt(parts.map(({ seq }) => seq));
  return findings.map((finding, position) => (
    <FindingNotice
      key={position}
      finding={finding}
      onShow={finding.seq === part.seq ? undefined : () => goTo(session, { frame: finding.seq })}
    />
  ));
}

/** A value that is missing is marked at the bracket of what should hold it. */
export function findingMarks(json: string, findings: ExplainedFinding[]): Mark[] {
  return findings.flatMap(({ path, severity, message }): Mark[] => {
    if (!path) return [];
    const span = spanAt(json, path) ?? spanAt(json, path.slice(0, -1)) ?? spanAt(json, path.slice(0, -2));
    if (!span) return [];
    const end = '{['.includes(json.charAt(span.start)) ? span.start + 1 : span.end;
    return [{ start: span.start, end, tone: severity === 'error' ? 'error' : 'warning', message }];
  });
}
