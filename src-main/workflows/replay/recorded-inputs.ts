import type { PendingInput } from '@shared/api/calls';
import { canonicalJson, objectText } from '@shared/json/compare';
import { pushTo } from '@shared/push-to';
import { flows } from '../../recording/flows/flows';
import { asInputRequest, type InputRequest } from '../../recording/flows/input-requests';
import { portableMembers } from '../../analysis/diff/responses';
import type { Bindings, Caller } from '../../analysis/diff/bindings';
import type { Recording } from '../../recording/store/recording';

const portable = (params: string): string => objectText(portableMembers(params));

const keyOf = ({ method, params }: Pick<InputRequest, 'method' | 'params'>): string =>
  `${method} ${canonicalJson(portable(params))}`;

/** Those that ask the same stand together, the first one last. */
function byKey(inputRequests: InputRequest[]): Map<string, InputRequest[]> {
  const groups = new Map<string, InputRequest[]>();
  for (const each of inputRequests.toReversed()) pushTo(groups, keyOf(each), each);
  return groups;
}

/** Finds the recorded client's response to an input request. */
export class RecordedInputs {
  /** Why a recorded response was withheld during this call. */
  problem?: string;
  private caller: Caller = { number: 0, name: '', mayWrite: true };
  private ofCall: InputRequest[] = [];
  private readonly loose: Map<string, InputRequest[]>;
  private all?: Map<string, InputRequest[]>;
  private lastRoots?: InputRequest;

  constructor(
    private readonly recording: Recording,
    private readonly bindings: Bindings,
  ) {
    this.loose = byKey(
      [...flows(recording, { from: 'server', until: Infinity })].flatMap(
        (flow) => asInputRequest(flow) ?? [],
      ),
    );
  }

  /** The input requests of the call that goes out next. */
  expect(caller: Caller, inputRequests: InputRequest[]): void {
    this.caller = caller;
    this.problem = undefined;
    this.ofCall = [...inputRequests];
  }

  /** Undefined for an input request that was never asked. A `result` of undefined is a refusal. */
  find({ method, params }: Omit<PendingInput, 'id'>): { result?: string } | undefined {
    const isAlike = (other: InputRequest): boolean => other.method === method;
    const key = keyOf({ method, params });
    const found =
      take(this.ofCall, (other) => keyOf(other) === key) ??
      this.loose.get(key)?.pop() ??
      take(this.ofCall, isAlike) ??
      (method === 'roots/list' ? this.lastRoots : undefined) ??
      // On stdio nothing says which of several open calls an input request belongs to.
      this.everyInputRequest().get(key)?.at(-1);
    if (!found) return undefined;
    if (method === 'roots/list') this.lastRoots = found;
    this.bindings.learn(this.caller, undefined, portable(found.params), { after: portable(params) });
    const { response } = found;
    if (response?.field !== 'result') return {};
    const { text, problem } = this.bindings.rewrite(response.text, this.caller);
    if (problem === undefined) return { result: text };
    this.problem = `Its input request was declined: ${problem}`;
    return {};
  }

  private everyInputRequest(): Map<string, InputRequest[]> {
    return (this.all ??= byKey(
      [...flows(this.recording, { until: Infinity })].flatMap((flow) => flow.inputRequests),
    ));
  }
}

function take<Item>(items: Item[], matches: (item: Item) => boolean): Item | undefined {
  const position = items.findIndex(matches);
  return position === -1 ? undefined : items.splice(position, 1)[0];
}
