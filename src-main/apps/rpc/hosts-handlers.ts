import type { hostProcedures } from '@shared/api/hosts';
import type { Handlers, InputOf } from '@shared/api/procedure';
import { losesAllTools, groupedBy, headlineOf, hostLabels, occurrencesIn } from '@shared/host-summary';
import { revealed } from '@shared/visible';
import { hostInputOf, recordedResult } from '../../analysis/hosts/input';
import { predict } from '../../analysis/hosts/predict';
import { PROFILES } from '../../analysis/hosts/profile-list';
import { cellDetail, hostRows, LONGEST_SHOWN } from '../../analysis/hosts/table';
import { withTokens } from '../../analysis/hosts/tokens';
import { flowAt } from '../../recording/flows/flows';
import { definitionReports, keptFor, type Reports, wholeReports, withRun } from './host-reports';
import type { Workspace } from './workspace';

const MOST_ROWS = 300;

type Choice = InputOf<typeof hostProcedures.hostTable>;

export function hostsHandlers(workspace: Workspace): Handlers<typeof hostProcedures> {
  const subjectOf = ({ session, as }: Choice): Parameters<typeof keptFor> => {
    const { recording, serverName } = workspace.session(session);
    return [recording, as ?? serverName];
  };
  const chosen = async (choice: Choice, make: typeof wholeReports): Promise<Reports | undefined> => {
    const { ran } = keptFor(...subjectOf(choice));
    const reports = await make(...subjectOf(choice));
    const hosts = reports?.hosts.filter(({ id }) => !choice.hidden.includes(id)) ?? [];
    return reports && { ...reports, hosts: hosts.map((host) => withRun(host, ran.get(host.id))) };
  };
  return {
    hostNames: () => PROFILES.map(({ id, label, kind }) => ({ id, label, kind })),
    async hostTable(choice) {
      const reports = await chosen(choice, wholeReports);
      if (!reports) return undefined;
      const { ran } = keptFor(...subjectOf(choice));
      const rows = hostRows(reports.input, reports.hosts);
      return {
        headline: headlineOf(reports.hosts),
        columns: reports.hosts.map(({ id, label, kind, basis, version, model, status, tokens, issues }) => ({
          id,
          label,
          kind,
          basis,
          version,
          model,
          status,
          tokens: losesAllTools({ issues }) ? null : tokens,
          ran: ran.has(id),
        })),
        rows: rows.slice(0, MOST_ROWS),
        more: Math.max(0, rows.length - MOST_ROWS),
      };
    },
    async hostCell({ host: id, position, ...choice }) {
      const reports = await chosen(choice, wholeReports);
      const host = reports?.hosts.find((each) => each.id === id);
      return reports && host && cellDetail(reports.input, host, position);
    },
    async hostLosses(choice) {
      const reports = await chosen(choice, definitionReports);
      if (!reports) return undefined;
      const losses = reports.hosts
        .flatMap(occurrencesIn)
        .filter(({ issue, position }) => issue.status === 'rejected' && position !== undefined);
      return {
        headline: headlineOf(reports.hosts),
        tools: groupedBy(losses, ({ tool }) => tool).map((group) => [group[0].tool ?? '', hostLabels(group)]),
      };
    },
    async hostResults({ seq, ...choice }) {
      const [recording, serverName] = subjectOf(choice);
      const flow = flowAt(recording, seq);
      const recorded = flow && recordedResult(flow);
      if (!recorded) return [];
      const listed = hostInputOf(recording, serverName, 0);
      const tools = listed?.tools.filter(({ name }) => name === recorded.tool) ?? [];
      const profiles = PROFILES.filter(({ id, kind }) => kind === 'host' && !choice.hidden.includes(id));
      const hosts = await withTokens(
        await predict({ ...listed, serverName, tools, results: [recorded] }, profiles),
      );
      return hosts.map(({ id, label, kind, basis, results: [result] }) => {
        // A list of reported refusals says nothing of a result that is not on it.
        if (!result || (basis === 'reported' && result.issues.length === 0))
          return { id, label, kind, basis, clipped: false };
        const seen = result.seen && revealed(result.seen.slice(0, LONGEST_SHOWN));
        return {
          id,
          label,
          kind,
          basis,
          result: { ...result, seen },
          clipped: (result.seen?.length ?? 0) > LONGEST_SHOWN,
        };
      });
    },
    async installedHosts() {
      const { describeLiveRun, installedHosts } = await import('../../workflows/hosts/live');
      const hosts = await installedHosts();
      return {
        hosts: hosts.map(({ id, label, command }) => ({ id, label, command })),
        plan: describeLiveRun(hosts),
      };
    },
    async runHost({ host: id, ...choice }) {
      const { installedHosts, runLiveHost } = await import('../../workflows/hosts/live');
      const { ran } = keptFor(...subjectOf(choice));
      const reports = await wholeReports(...subjectOf(choice));
      const [host] = await installedHosts([id]);
      if (!reports || !host)
        throw new Error(reports ? 'It is not installed.' : 'The tools have not been listed.');
      const { dependents } = workspace.session(choice.session);
      const stop = new AbortController();
      const running = runLiveHost(host, reports.input, stop.signal);
      const dependent = {
        async close() {
          stop.abort();
          await Promise.allSettled([running]);
        },
      };
      dependents.add(dependent);
      const report = await running.finally(() => dependents.delete(dependent));
      for (const counted of await withTokens([report])) ran.set(id, counted);
      for (const topic of ['calls', 'lists'] as const) workspace.changed(`${topic}:${choice.session}`);
    },
  };
}
