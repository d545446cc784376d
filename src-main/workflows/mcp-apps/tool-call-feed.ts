// Tells a view of the call that it shows: the input, then the result or that there will be none.
import { setTimeout as sleep } from 'node:timers/promises';
import { RawJson } from '@shared/json/exact';
import { isObject } from '@shared/json/values';
import { describeError } from '@shared/messages';
import { parse } from 'jsonc-parser';
import type { Flow } from '../../recording/flows/flow';
import { partOf } from '../../recording/store/recording';
import type { ViewChannel } from './view-channel';

const PARTS = 8;
const PART_MS = 150;

/** The arguments as a host has them while a model is still writing: cut off, with what is open closed. */
export function partialInputs(args: string): string[] {
  const parts = Array.from({ length: PARTS - 1 }, (_, part) => {
    const value: unknown = parse(args.slice(0, Math.ceil((args.length * (part + 1)) / PARTS)));
    return JSON.stringify(isObject(value) ? value : {});
  });
  return [...new Set(parts)];
}

export async function feedToolCall(
  channel: ViewChannel,
  call: Flow,
  partialInput: boolean,
  signal: AbortSignal,
): Promise<void> {
  const args = partOf(call.request, 'params', 'arguments') ?? '{}';
  for (const part of partialInput ? partialInputs(args) : []) {
    channel.notify('ui/notifications/tool-input-partial', { arguments: new RawJson(part) });
    await sleep(PART_MS);
    if (signal.aborted) return;
  }
  channel.notify('ui/notifications/tool-input', { arguments: new RawJson(args) });
  await ended(call, signal);
  if (signal.aborted) return;
  const { response, interruption } = call;
  if (response?.field === 'result')
    channel.notify('ui/notifications/tool-result', new RawJson(response.text));
  else
    channel.notify('ui/notifications/tool-cancelled', {
      reason: response ? describeError(response.value) : interruption?.message,
    });
}

function ended(call: Flow, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (call.outcome === 'pending' && !signal.aborted) return;
      stop();
      resolve();
    };
    const stop = call.recording.observe(check);
    signal.addEventListener('abort', check);
    check();
  });
}
