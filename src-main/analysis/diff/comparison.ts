// Two recordings, or two runs in one: what the server offers, then its responses to matching calls.
import type { ComparedRow, Difference } from '@shared/api/compare';
import type { Peer } from '@shared/api/workspace';
import { plural } from '@shared/format';
import { canonicalJson, membersOf, objectText, type JsonDifference } from '@shared/json/compare';
import type { JsonPath } from '@shared/json/text';
import { declares, LIST_KINDS, type ListKind, LISTS } from '@shared/lists';
import { isModern } from '@shared/protocol-versions';
import { type StepResponse, planSteps, readStep, type Step, upTo } from './plan';
import { itemsByKey, portableParams } from './responses';
import { pushTo } from '@shared/push-to';
import { RecordingError } from '../../recording/store/record-line';
import { partOf, type Recording } from '../../recording/store/recording';
import { listings } from '../../recording/flows/listing';
import { connectionState } from '../../recording/flows/peer';
import { breakingInPrompt, breakingInTool } from './breaking';
import { deepDifferences } from './differences';
import { readableRules } from './ignore-rules';
import { counts, Classifier } from './classify';
import { Bindings } from './bindings';
import { type Run, runsOf } from './runs';

export interface Side {
  recording: Recording;
  /** By default the whole recording, with its lists as they were last fetched. */
  run?: number;
}

export interface Compared extends ComparedRow {
  differences: Difference[];
  /** The two JSON texts, which are read again only when they are shown. */
  texts(): [string | undefined, string | undefined];
}

const NOUNS: Record<ListKind, string> = {
  tools: 'tool',
  resources: 'resource',
  templates: 'template',
  prompts: 'prompt',
  skills: 'skill',
};
const BREAKING: Partial<Record<ListKind, (before: string, after: string) => string[]>> = {
  tools: breakingInTool,
  prompts: breakingInPrompt,
};

class ComparedRun {
  readonly recording: Recording;
  readonly peer?: Peer;
  private readonly run?: Run;

  constructor({ recording, run }: Side) {
    this.recording = recording;
    const runs = runsOf(recording);
    this.run = runs.find(({ number }) => number === run);
    if (run !== undefined && !this.run)
      throw new RecordingError(
        `${recording.path} has ${plural(runs.length, 'run')}, so there is no run ${run}.`,
      );
    this.peer = upTo(recording, this.run?.lastSeq, () => connectionState(recording).peer);
  }

  /** The exact text of a field in the response of the initialization. */
  announced(field: string): string | undefined {
    const response = this.peer && this.recording.message(this.peer.seq);
    return response && partOf(response, 'result', field);
  }

  /** Undefined if the list was never fetched whole. A server that does not offer it has none. */
  items(kind: ListKind): Map<string, string> | undefined {
    const { recording, run } = this;
    return upTo(recording, run?.lastSeq, () => {
      for (const listing of listings(recording, kind)) {
        if (listing.last && listing.last.seq < (run?.firstSeq ?? 0)) break;
        if (listing.finished && listing.problem === undefined) return itemsByKey(listing);
      }
      const lacks = this.announced('capabilities') && !declares(this.peer?.capabilities, LISTS[kind]);
      return lacks ? new Map() : undefined;
    });
  }

  calls(): Step[] {
    const isInRun = ({ restarts }: Step): boolean => !this.run || restarts === this.run.restarts;
    return planSteps(this.recording).filter((step) => !step.list && !step.skip && isInRun(step));
  }

  params({ flows }: Step): string {
    const params = portableParams(flows[0]) ?? '{}';
    if (!params.startsWith('{')) return params;
    return objectText([...membersOf(params)].filter(([key]) => key !== '_meta' && key !== 'task'));
  }
}

export class Comparison {
  readonly rows: Compared[] = [];
  readonly notes: string[] = [];
  private readonly before: ComparedRun;
  private readonly after: ComparedRun;
  private readonly classifier: Classifier;

  /** Throws a `RecordingError` for a run that is not there. */
  constructor(before: Side, after: Side, ignored: string[]) {
    this.before = new ComparedRun(before);
    this.after = new ComparedRun(after);
    this.classifier = new Classifier(readableRules(ignored));
    for (const kind of LIST_KINDS) this.compareList(kind);
    this.compareAnnouncements();
    this.compareResponses();
  }

  private compareList(kind: ListKind): void {
    const [olds, news] = [this.before.items(kind), this.after.items(kind)];
    if (!olds || !news) {
      if (olds?.size || news?.size)
        this.notes.push(
          `The ${kind} are not compared: they were listed in full only ${olds ? 'before' : 'after'}.`,
        );
      return;
    }
    const { method, field } = LISTS[kind];
    for (const name of new Set([...olds.keys(), ...news.keys()])) {
      const [old, fresh] = [olds.get(name), news.get(name)];
      const row = this.addItem({ noun: NOUNS[kind], method, name }, [field, name], old, fresh);
      if (old && fresh && row.change === 'changed') row.breaking = BREAKING[kind]?.(old, fresh) ?? [];
    }
  }

  private compareAnnouncements(): void {
    const { before, after } = this;
    const versions = [before.peer?.protocolVersion, after.peer?.protocolVersion];
    if (versions[0] && versions[1] && versions[0] !== versions[1])
      this.notes.push(`The protocol version was ${versions[0]}, and is now ${versions[1]}.`);
    const [olds, news] = [before.announced('capabilities'), after.announced('capabilities')];
    if (!olds || !news) {
      this.notes.push('The capabilities are not compared: an initialization is missing.');
      return;
    }
    const method = isModern(versions[1]) ? 'server/discover' : 'initialize';
    const [had, has] = [membersOf(olds), membersOf(news)];
    for (const key of new Set([...had.keys(), ...has.keys()])) {
      const name = String(key);
      const row = this.addItem(
        { noun: 'capability', method, name },
        ['capabilities', key],
        had.get(key),
        has.get(key),
      );
      const lost = row.differences.filter(
        (each) =>
          counts(each) && each.before && each.before !== 'false' && (each.after ?? 'false') === 'false',
      );
      if (row.change === 'changed')
        row.breaking = lost.map(
          ({ path }) => `${path.replace('$.result.capabilities.', '')} is no longer offered`,
        );
    }
    const instructions = [before.announced('instructions'), after.announced('instructions')] as const;
    if (instructions.some(Boolean))
      this.addItem({ noun: 'instructions', method, name: '' }, ['instructions'], ...instructions).breaking =
        [];
  }

  private addItem(
    subject: Pick<ComparedRow, 'noun' | 'method' | 'name'>,
    path: JsonPath,
    before: string | undefined,
    after: string | undefined,
  ): Compared {
    const found = deepDifferences(before, after).map((difference): JsonDifference => ({
      ...difference,
      path: ['result', ...path, ...difference.path],
    }));
    const differences = this.classifier.classify(subject, found);
    const how = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
    const change = differences.some(counts) ? how : 'same';
    const breaking = change === 'removed' ? [`the ${subject.noun} is gone`] : [];
    const row: Compared = {
      ...subject,
      id: `${subject.noun} ${subject.name}`,
      change,
      breaking,
      differences,
      texts: () => [before, after],
    };
    this.rows.push(row);
    return row;
  }

  /** Calls match by method and arguments, repeated ones in their order. An id from a response matches its counterpart. */
  private compareResponses(): void {
    const { before, after } = this;
    const acrossEras = isModern(before.peer?.protocolVersion) !== isModern(after.peer?.protocolVersion);
    const keyOf = ({ method }: Step, params: string): string => `${method} ${canonicalJson(params)}`;
    const [olds, news] = [before.calls(), after.calls()];
    const waiting = new Map<string, Step[]>();
    for (const step of news.toReversed()) pushTo(waiting, keyOf(step, after.params(step)), step);
    const bindings = new Bindings();
    let matched = 0;
    for (const step of olds) {
      const params = before.params(step);
      // Nothing is sent here, so a likely counterpart is good enough.
      const request = bindings.rewrite(params, { ...step, mayWrite: false });
      const { text, replaced } = request;
      const renewed = waiting.get(keyOf(step, text))?.pop();
      const twin = renewed ?? waiting.get(keyOf(step, params))?.pop();
      if (!twin) continue;
      matched++;
      const sharesInputRequests = step.sharesInputRequests ?? twin.sharesInputRequests;
      const read = (): [StepResponse, StepResponse] => [
        readStep({ ...step, sharesInputRequests }, acrossEras),
        readStep({ ...twin, sharesInputRequests }, acrossEras),
      ];
      const [old, fresh] = read();
      const found = deepDifferences(old.response, fresh.response);
      bindings.learn(step, request, old.response, { after: fresh.response });
      const differences = this.classifier.classify(step, found, renewed ? replaced : []);
      this.rows.push({
        id: `response ${step.number}`,
        noun: 'response',
        method: step.method,
        name: step.name,
        preview: step.preview,
        change: differences.some(counts) ? 'changed' : 'same',
        breaking: [],
        beforeMs: old.milliseconds,
        afterMs: fresh.milliseconds,
        differences,
        texts: () => read().map(({ response }) => response) as [string, string],
      });
    }
    for (const [which, left] of [
      ['before', olds.length - matched],
      ['after', news.length - matched],
    ] as const)
      if (left > 0) this.notes.push(`Not compared: ${plural(left, 'call')} made only ${which}.`);
  }
}
