import type { PendingInput } from '@shared/api/calls';
import { objectText, sameJson } from '@shared/json/compare';
import { flows } from '../../recording/flows/flows';
import { asInputRequest, type InputRequest } from '../../recording/flows/input-requests';
import { portableMembers } from '../../analysis/diff/responses';
import type { Bindings, Caller } from '../../analysis/diff/bindings';
import type { Recording } from '../../recording/store/recording';

const portable = (params: string): string => objectText(portableMembers(params));

/** Finds the recorded client's response to an input request. */
export class RecordedInputs {
  /** Why a recorded response was withheld during this call. */
  problem?: string;
  private caller: Caller = { number: 0, name: '', mayWrite: true };
  private ofCall: InputRequest[] = [];
  private readonly loose: InputRequest[];
  private all?: InputRequest[];
  private lastRoots?: InputRequest;

  constructor(
    private readonly recording: Recording,
    private readonly bindings: Bindings,
  ) {
    this.loose = [...flows(recording, { from: 'server', until: Infinity })].flatMap(
      (flow) => asInputRequest(flow) ?? [],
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
    const isSame = (other: InputRequest): boolean =>
      isAlike(other) && sameJson(portable(other.params), portable(params));
    const found =
      take(this.ofCall, isSame) ??
      take(this.loose, isSame) ??
      take(this.ofCall, isAlike) ??
      (method === 'roots/list' ? this.lastRoots : undefined) ??
      // On stdio nothing says which of several open calls an input request belongs to.
      this.everyInputRequest().find(isSame);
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

  private everyInputRequest(): InputRequest[] {
    return (this.all ??= [...flows(this.recording, { until: Infinity })].flatMap(
      (flow) => flow.inputRequests,
    ));
  }
}

function take<Item>(items: Item[], matches: (item: Item) => boolean): Item | undefined {
  const position = items.findIndex(matches);
  return position === -1 ? undefined : items.splice(position, 1)[0];
}
