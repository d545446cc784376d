import { sameJson } from '@shared/json/compare';
import { textAt } from '@shared/json/text';
import type { WireRecord } from '@shared/records';
import { isHandshakeMethod } from '@shared/protocol-versions';
import { frameRole, requestsAround } from '../../recording/store/frame-role';
import { textOf } from '../../recording/store/payload';
import type { Recording } from '../../recording/store/recording';
import type { Spot } from './observed';

// These rules hold one side to what the other has told it, so they cannot speak once Wirelens has told it otherwise.
const AFTER_INITIALIZATION = [
  'undeclared-capability',
  'missing-initialized',
  'request-before-initialize',
  'version-mismatch',
  'missing-session-id',
  'missing-request-meta',
  'removed-feature',
  'batch-not-allowed',
  'header-mismatch',
];
const AFTER_TOOL_LIST = ['header-mismatch', 'task-support-ignored'];
const AFTER_CALL = ['invalid-retry', 'invalid-cancellation'];
// Their notifications belong to no request, since the one that asked for them is not in the recording as a frame.
const AFTER_REQUEST_META = ['unknown-progress-token', 'unrequested-log'];

const metaIn = (request = '{}'): string => textAt(request, ['params', '_meta']) ?? '{}';

/** What a tap or a mock did to the traffic, so that no peer is blamed for it. */
export class Interference {
  /** The slots of requests that the server got in another form, or not at all. */
  private readonly changed = new Set<number>();
  /** Those that it got late. */
  private readonly late = new Set<number>();
  private readonly unfounded = { client: new Set<string>(), server: new Set<string>() };

  constructor(private readonly recording: Recording) {}

  take(record: WireRecord): void {
    const { recording } = this;
    if (record.type === 'connection' && record.event === 'abandoned' && record.cause === 'intercepted')
      this.noteChange(recording.slotOf(record.request));
    if (record.type !== 'intercept') return;
    const frame = recording.slotOf(record.frame);
    const { method, request, interim } = frameRole(recording, frame);
    if (record.to === 'server') {
      this.noteChange(frame);
      if (!sameJson(metaIn(recording.arrival(record.frame)?.parsed?.json), metaIn(textOf(record))))
        for (const rule of AFTER_REQUEST_META) this.unfounded.server.add(rule);
    } else if (request) this.late.add(frame);
    // The host cannot know that a call has become a task while that response is kept from it.
    if (interim) this.unfounded.client.add('invalid-cancellation');
    // The lock only takes tools away, so the rest is as the server said.
    if (record.to !== undefined && record.action !== 'lock')
      for (const rule of rulesAfter(method)) this.unfounded.client.add(rule);
  }

  /** Whether Wirelens may be the cause of what a rule has found. */
  explains(rule: string, { slot, from }: Spot): boolean {
    if (this.unfounded[from].has(rule)) return true;
    if (from === 'client' || this.changed.size + this.late.size === 0) return false;
    return requestsAround(this.recording, slot).some(
      (request) => this.changed.has(request) || (rule === 'unanswered-request' && this.late.has(request)),
    );
  }

  private noteChange(request: number): void {
    this.changed.add(request);
    if (frameRole(this.recording, request).method !== 'initialize') return;
    for (const rule of AFTER_INITIALIZATION)
      for (const rules of Object.values(this.unfounded)) rules.add(rule);
  }
}

function rulesAfter(method: string): string[] {
  if (isHandshakeMethod(method)) return AFTER_INITIALIZATION;
  return method === 'tools/list' ? AFTER_TOOL_LIST : AFTER_CALL;
}
