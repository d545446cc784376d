// Findings on the tool that they concern.
import type { ExplainedFinding } from '@shared/api/findings';
import type { ListItem } from '@shared/api/catalog';
import { type ReactNode, useMemo } from 'react';
import type { Entry, Mark } from '../../widgets/catalog/entries';
import { useEngine } from '../../core/use-engine';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { FindingNotice } from '../../widgets/findings/FindingNotice';

/** For the list's rows. One that is marked as invalid needs no second mark, and advice gets none. */
export function useToolMarks(entries: Entry[]): (id: string) => Mark[] {
  const { id: session } = useSession();
  const { data } = useEngine('toolSeverities', { session }, { topic: `findings:${session}` });
  const marks = useMemo(() => {
    const severities = new Map(data);
    return new Map(
      entries.flatMap(({ id, item }): [string, Mark[]][] => {
        const severity = (item.problem ?? item.excluded) ? undefined : severities.get(item.key);
        return severity && severity !== 'info' ? [[id, [{ text: severity, tone: severity }]]] : [];
      }),
    );
  }, [data, entries]);
  return (id) => marks.get(id) ?? [];
}

function isInNotes({ rule, path = [] }: ExplainedFinding, { problem, excluded }: ListItem): boolean {
  if (rule === 'invalid-header-annotation') return excluded !== undefined;
  return problem !== undefined && ['inputSchema', 'inputSchema.type'].includes(path.slice(3).join('.'));
}

export function ToolFindings({ tool: { item } }: { tool: Entry }): ReactNode {
  const { id: session } = useSession();
  const { data = [] } = useEngine(
    'toolFindings',
    { session, tool: item.key },
    { topic: `findings:${session}` },
  );
  return data
    .filter((finding) => !isInNotes(finding, item))
    .map((finding, position) =>
      finding.severity === 'info' ? (
        <p key={position} className="muted" title={finding.info.why}>
          {finding.message}
        </p>
      ) : (
        <FindingNotice
          key={position}
          finding={finding}
          onShow={() => goTo(session, { frame: finding.lastSeq })}
        />
      ),
    );
}
