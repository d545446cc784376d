// Follows a task to its end, as in 2025-11-25 and as in the extension for 2026-07-28.
import { setTimeout as sleep } from 'node:timers/promises';
import { asNumber, asObject, asString, type JsonObject } from '@shared/json/values';
import { describeError, errorOf } from '@shared/messages';
import type { AbandonCause, Failure } from '@shared/records';
import { notice } from '../transports/notices';
import type { ReceivedResponse, NoResponse } from './sent-frame';
import type { Deadline } from './deadline';
import { type Outcome, outcomeOf } from './outcome';
import type { MessageSender } from './message-sender';

const DEFAULT_POLL_MS = 1000;
const SHORTEST_POLL_MS = 50;
const LONGEST_POLL_MS = 60_000;
const CANCELLED: Failure = { stage: 'answer', message: 'The task was cancelled.' };

/** What following a task needs of the call that created it. */
interface TaskCall {
  context: { sender: MessageSender };
  deadline: Deadline;
  cancelTask?: () => void;
  request(method: string, params: JsonObject): Promise<ReceivedResponse>;
  aside<T>(work: Promise<T>): Promise<T>;
  gatherInput(response: ReceivedResponse, handled: Set<string>): Promise<Map<string, unknown>>;
  checkRounds(rounds: number): void;
  abandon(cause: AbandonCause, failure: Failure): NoResponse;
}

export async function followTask(call: TaskCall, created: JsonObject): Promise<Outcome> {
  const { sender } = call.context;
  const taskId = String(created.taskId);
  const handled = new Set<string>();
  let inputRounds = 0;
  let pause: AbortController | undefined;
  const afterCancel = ({ message }: ReceivedResponse): void => {
    const refusal = errorOf(message);
    if (refusal !== undefined)
      notice(sender.channel.wire, `The server refused to cancel the task: ${describeError(refusal)}`);
    // Between polls the next poll tells how it ended. While an input request is open, no poll is coming.
    else if (pause) pause.abort();
    else if (call.deadline.at === undefined) call.abandon('cancelled', CANCELLED);
  };
  call.cancelTask = () =>
    void sender.request('tasks/cancel', { taskId }).response.then(afterCancel, () => {});

  for (let task = created; ;) {
    if (task.status === 'working' || task.status === 'input_required') {
      const wanted = asNumber(task.pollIntervalMs ?? task.pollInterval) ?? DEFAULT_POLL_MS;
      const milliseconds = Math.min(Math.max(wanted, SHORTEST_POLL_MS), LONGEST_POLL_MS);
      pause = new AbortController();
      await call
        .aside(sleep(milliseconds, undefined, { signal: pause.signal }).catch(() => {}))
        .finally(() => pause?.abort());
      pause = undefined;
    }
    const response = await call.request('tasks/get', { taskId });
    if (errorOf(response.message) !== undefined) return outcomeOf(response);
    task = asObject(response.message.value.result);

    if (task.status === 'working') continue;
    if (task.status === 'cancelled') throw call.abandon('cancelled', CANCELLED);
    // The legacy era hands over both its input requests and its result through tasks/result.
    if (!sender.modern) return fetchResult(call, taskId);
    if (task.status !== 'input_required') return finishedTask(call, response, task);
    const inputResponses = await call.gatherInput(response, handled);
    if (inputResponses.size === 0) continue;
    call.checkRounds(++inputRounds);
    await call.request('tasks/update', { taskId, inputResponses });
  }
}

/** `tasks/result` blocks for as long as the task runs, so the call's timeout does not apply. */
async function fetchResult(call: TaskCall, taskId: string): Promise<Outcome> {
  const outcome = outcomeOf(await call.aside(call.request('tasks/result', { taskId })));
  // Only so that the log has the task's last status.
  await call.request('tasks/get', { taskId }).catch(() => {});
  return outcome;
}

function finishedTask(call: TaskCall, response: ReceivedResponse, task: JsonObject): Outcome {
  const field = task.error === undefined ? 'result' : 'error';
  if (task[field] !== undefined)
    return { response, path: [...response.message.path, 'result'], field, value: task[field] };
  const message = `The task ended as ${asString(task.status) ?? 'nothing'}, with neither a result nor an error.`;
  throw call.abandon('transport', { stage: 'answer', message });
}
