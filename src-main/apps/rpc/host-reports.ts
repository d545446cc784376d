// The hosts' reports on a recording, kept for as long as what they are made from stays the same.
import { type HostReport, worstStatus } from '@shared/host-report';
import { type HostInput, hostInputOf } from '../../analysis/hosts/input';
import { predict } from '../../analysis/hosts/predict';
import { withTokens } from '../../analysis/hosts/tokens';
import { latestFlows } from '../../recording/flows/flows';
import { catalogOf } from '../../recording/flows/list-view';
import type { Recording } from '../../recording/store/recording';

/** Every host's report is made again after each call. */
const RESULTS_IN_WINDOW = 50;

export interface Reports {
  input: HostInput;
  hosts: HostReport[];
}

interface Kept {
  stamp: string;
  /** By id, the reports of the user's own hosts. */
  ran: Map<string, HostReport>;
  definitions?: Promise<Reports | undefined>;
  whole?: { calls: string; reports: Promise<Reports | undefined> };
}

const kept = new WeakMap<Recording, Kept>();

export function keptFor(recording: Recording, serverName: string): Kept {
  const stamp = `${catalogOf(recording, 'tools').view.seq} ${serverName}`;
  const known = kept.get(recording);
  if (known?.stamp === stamp) return known;
  const fresh = { stamp, ran: new Map() };
  kept.set(recording, fresh);
  return fresh;
}

async function made(recording: Recording, serverName: string, results: number): Promise<Reports | undefined> {
  const input = hostInputOf(recording, serverName, results);
  if (!input) return undefined;
  const hosts = await predict(input);
  return { input, hosts: results > 0 ? await withTokens(hosts) : hosts };
}

/** Without results and tokens. */
export function definitionReports(recording: Recording, serverName: string): Promise<Reports | undefined> {
  return (keptFor(recording, serverName).definitions ??= made(recording, serverName, 0));
}

export function wholeReports(recording: Recording, serverName: string): Promise<Reports | undefined> {
  const known = keptFor(recording, serverName);
  const ends: (number | undefined)[] = [];
  for (const { endSeq } of latestFlows(recording, 'tools/call'))
    if (ends.push(endSeq) === RESULTS_IN_WINDOW) break;
  const calls = ends.join();
  if (known.whole?.calls !== calls)
    known.whole = { calls, reports: made(recording, serverName, RESULTS_IN_WINDOW) };
  return known.whole.reports;
}

/** What the user's own copy sent. A result that it was not given, such as a later one, keeps its prediction. */
export function withRun(predicted: HostReport, ran?: HostReport): HostReport {
  if (!ran) return predicted;
  const results = predicted.results.map(
    (result) => ran.results.find(({ seq }) => seq === result.seq) ?? result,
  );
  return { ...ran, results, status: worstStatus([...ran.issues, ...ran.tools, ...results]) };
}
