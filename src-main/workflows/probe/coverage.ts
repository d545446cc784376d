// What a set of findings is worth: which probes passed, and what was never looked at.
import type { Coverage, ProbeOutcome, ProbeVerdict } from '@shared/api/findings';
import { clip, formatCount, plural } from '@shared/format';
import { asString, dig } from '@shared/json/values';
import { declares, LIST_KINDS, type ListKind, LISTS } from '@shared/lists';
import { skillFrom } from '@shared/skills';
import { PROBE } from '../../analysis/rules/checks/probe-requests';
import type { Findings } from '../../analysis/rules/findings';
import { readsSince } from '../../analysis/skills/file-states';
import { latestFlows } from '../../recording/flows/flows';
import { catalogOf } from '../../recording/flows/list-view';
import { listings } from '../../recording/flows/listing';
import { connectionState } from '../../recording/flows/peer';
import type { Recording } from '../../recording/store/recording';
import { summaries } from '../../recording/store/summaries';

const NOUNS: Record<ListKind, string> = {
  tools: 'tool',
  resources: 'resource',
  templates: 'resource template',
  prompts: 'prompt',
  skills: 'skill',
};
const USES = [
  { kind: 'tools', method: 'tools/call', verb: 'called' },
  { kind: 'resources', method: 'resources/read', verb: 'read' },
  { kind: 'prompts', method: 'prompts/get', verb: 'fetched' },
] as const;

/** A muted rule still fails its probe. */
export function probeVerdicts(probes: ProbeOutcome[], { tallies }: Findings): ProbeVerdict[] {
  return probes.map(({ rule, title, skipped }) => {
    const [finding] = tallies.find((tally) => tally.rule.id === rule)?.findings.values() ?? [];
    if (finding) return { rule, title, passed: false, detail: finding.message };
    return { rule, title, skipped, passed: skipped ? null : true };
  });
}

/** How many items a whole pass through the list gave, or why there was none. */
function listSize(recording: Recording, kind: ListKind): number | string {
  const { view } = catalogOf(recording, kind);
  if (view.state === 'ready' && !view.problem) return view.items.length;
  // The newest pass may be a probe's, which was meant to fail.
  let problem = 'it was not fetched';
  for (const listing of listings(recording, kind)) {
    if (listing.finished && !listing.problem) return listing.items.length;
    problem = listing.problem ?? 'it was not fetched to its end';
  }
  return clip(problem.replace(/\.$/, ''), 120);
}

export function coverageOf({ recording, muted, fault }: Findings, probes: ProbeVerdict[] = []): Coverage {
  const { peer } = connectionState(recording);
  const declared = LIST_KINDS.filter((kind) => declares(peer?.capabilities, LISTS[kind]));
  const checked = peer ? [`the frames under ${peer.protocolVersion}`] : ['the frames that were recorded'];
  const notChecked: string[] = [];
  for (const kind of declared) {
    const size = listSize(recording, kind);
    if (typeof size === 'string') notChecked.push(`the list of ${NOUNS[kind]}s (${size})`);
    else if (size > 0) checked.push(plural(size, `${NOUNS[kind]} definition`));
  }
  for (const { kind, method, verb } of USES) {
    const used = new Set<string>();
    for (const { name } of latestFlows(recording, method)) used.add(name);
    used.delete(PROBE.resource);
    const unused = catalogOf(recording, kind).view.items.filter(({ key }) => !used.has(key)).length;
    if (used.size > 0) checked.push(`${plural(used.size, NOUNS[kind])} ${verb}`);
    if (used.size === 0 && (kind === 'tools' || declared.includes(kind)))
      notChecked.push(`no ${NOUNS[kind]} was ${verb}`);
    else if (unused > 0) notChecked.push(`${plural(unused, NOUNS[kind])} not ${verb}`);
  }
  const views = new Set(catalogOf(recording, 'tools').view.items.flatMap(({ view }) => view ?? []));
  for (const { seq, name } of views.size > 0 ? summaries(recording, { kinds: ['appEvent'] }) : [])
    if (name === 'opened') views.delete(asString(dig(recording.read(seq), 'uri')) ?? '');
  if (views.size > 0) notChecked.push(`${plural(views.size, 'view')} not run`);
  const skills = catalogOf(recording, 'skills');
  const reads = skills.items.length > 0 ? readsSince(recording, skills.view.seq ?? 0) : new Map();
  const files = skills.items.flatMap(({ value }) => skillFrom(value).files);
  const compared = files.filter(({ uri, digest }) => digest && reads.has(uri)).length;
  if (compared > 0) checked.push(`the digests of ${plural(compared, 'skill file')}`);
  if (compared < files.length)
    notChecked.push(`the digests of ${plural(files.length - compared, 'skill file')}`);
  const made = probes.filter(({ passed }) => passed !== null).length;
  if (made > 0) checked.push(plural(made, 'probe'));
  if (made === 0) notChecked.push('no probe was made');
  else if (made < probes.length)
    notChecked.push(`${formatCount(probes.length - made)} of ${probes.length} probes`);
  if (muted.size > 0) notChecked.push(plural(muted.size, 'muted rule'));
  if (fault) notChecked.push('a record on which a rule failed');
  const summary = `Checked: ${checked.join(', ')}. Not checked: ${notChecked.join('; ') || 'nothing that the server lists'}.`;
  return { checked, notChecked, summary };
}
