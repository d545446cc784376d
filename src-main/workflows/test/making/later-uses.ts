// What becomes of a response's values in the calls after it, found in one pass over all calls.
import { pushTo } from '@shared/push-to';
import { TextIndex } from '@shared/text-index';
import type { Origin } from '../../../analysis/diff/bindings';
import { namesAnId } from '../../../analysis/diff/ids';
import type { RecordedCall } from './recorded-calls';
import { isInList, leavesOf, treeOf, type ValueNode } from './response-values';
import { looksLikeId } from './volatile';

/** The leaves of a call's response that may be the id of a record that it made. */
export function madeIds({ mayWrite }: RecordedCall, response: ValueNode): ValueNode[] {
  return mayWrite
    ? leavesOf(response).filter((leaf) => namesAnId(leaf.key) && looksLikeId(leaf) && !isInList(leaf))
    : [];
}

export class LaterUses {
  /** By the number of the call that gave the value. */
  private readonly sent = new Map<number, (Origin & { request: string })[]>();
  /** By the JSON text of one of `madeIds`, the number of the last call whose response holds it. */
  private readonly lastHeld = new Map<string, number>();

  constructor(calls: RecordedCall[]) {
    const made = new TextIndex<true>();
    for (const call of calls) {
      const { number, origins, request, response } = call;
      for (const origin of origins)
        if (origin.call < number) pushTo(this.sent, origin.call, { ...origin, request });
      for (const text of made.textsIn(response)) this.lastHeld.set(text, number);
      for (const { text } of madeIds(call, treeOf(response))) made.add(text, true);
    }
  }

  /** The values of its response that later requests send, each with that request. */
  sentFrom({ number }: RecordedCall): (Origin & { request: string })[] {
    return this.sent.get(number) ?? [];
  }

  isHeldAfter({ number }: RecordedCall, { text }: ValueNode): boolean {
    return (this.lastHeld.get(text) ?? 0) > number;
  }
}
