// Sends one step and checks all that it says about the response.
import { clip, formatDuration } from '@shared/format';
import { type ExactValue, stringifyExact } from '@shared/json/exact';
import { textAt } from '@shared/json/text';
import { asArray, asString, dig, tryParse } from '@shared/json/values';
import { describeError } from '@shared/messages';
import { isError, outcomeIn } from '@shared/outcome';
import { ERROR_CODES } from '@shared/protocol-versions';
import type { TestFailure, TestStepResult } from '@shared/test-results';
import type { Connection } from '../../connect/client/connection';
import { checkAssertion, savedValue, shown } from './assertions';
import { type Exchange, sendStep } from './send-step';
import { faultIn } from './server-fault';
import type { TestStep } from './test-file';
import { fill, type Lookup, textOf } from './variables';

export interface StepContext {
  connection: Connection;
  lookup: Lookup;
  /** Gets the values of its `save`, even if an assertion fails: a cleanup needs them. */
  saved: Map<string, ExactValue>;
  signal?: AbortSignal;
}

export const titleOf = ({ kind, target }: TestStep): string => `${kind} ${clip(textOf(target), 80)}`;

export async function runStep(
  step: TestStep,
  { connection, lookup, saved, signal }: StepContext,
): Promise<Pick<TestStepResult, 'status' | 'durationMs' | 'seq' | 'failures'>> {
  const { line, kind, within } = step;
  const failures: TestFailure[] = [];
  const answers = step.answers.map((answer) => stringifyExact(fill(answer, lookup)));
  connection.options.onInputRequest = async ({ method, params, seq }) => {
    if (answers.length === 0)
      failures.push({
        line,
        seq,
        message: `The server sent ${method}, and the step has no "answer" for it`,
        actual: shown(params),
      });
    return answers.shift();
  };
  const request = { kind, target: fill(step.target, lookup), args: step.args && fill(step.args, lookup) };
  const exchange = await sendStep(await connection.ready(), request, signal);
  connection.options.onInputRequest = undefined;

  const { flows, noResponse } = exchange;
  const seq = flows[0]?.seq;
  const durationMs =
    flows.length > 0 ? flows.reduce((sum, flow) => sum + (flow.durationMs ?? 0), 0) : undefined;
  // A call that ended over an unexpected input request is a wrong response, not a missing one.
  if (noResponse && failures.length > 0) return { status: 'failed', durationMs, seq, failures };
  if (noResponse) {
    const message = `No response${request.args ? ` to ${shown(stringifyExact(request.args))}` : ''}: ${noResponse.message}`;
    return {
      status: 'error',
      durationMs,
      seq,
      failures: [{ line, seq, message, advice: noResponse.advice }],
    };
  }

  const response = exchange.response ?? '{}';
  const wrongOutcome = checkOutcome(step, exchange);
  if (wrongOutcome) failures.push({ line, ...wrongOutcome });
  else
    for (const assertion of step.expect)
      failures.push(...(await checkAssertion(response, assertion, lookup)));
  if (within && (durationMs === undefined || durationMs > within.milliseconds))
    failures.push({
      line: within.line,
      message:
        durationMs === undefined
          ? 'The frame is no request, so it has no time'
          : 'The response took too long',
      expected: `within ${within.text}`,
      actual: durationMs === undefined ? undefined : formatDuration(durationMs),
    });
  const values = step.save.map((save) => [save.name, savedValue(response, save, lookup)] as const);
  for (const [name, taken] of values) {
    if ('value' in taken) saved.set(name, taken.value);
    else {
      saved.delete(name);
      if (!wrongOutcome) failures.push(taken.failure);
    }
  }
  const responseSeq = flows.at(-1)?.responsePlace?.seq ?? seq;
  return {
    status: failures.length > 0 ? 'failed' : 'passed',
    durationMs,
    seq,
    failures: failures.map((failure) => ({ seq: responseSeq, ...failure })),
  };
}

function checkOutcome(
  { error }: TestStep,
  { flows, response, problem }: Exchange,
): Omit<TestFailure, 'line'> | undefined {
  const [flow, value] = [flows.at(-1), tryParse(response ?? '{}')];
  const failed = isError(flow?.responsePlace ? flow.outcome : outcomeIn(value));
  const actual =
    response === undefined
      ? 'no response'
      : shown(textAt(response, ['error']) ?? textAt(response, ['result']) ?? response);
  if (!failed && problem) return { message: problem, actual };
  if (!failed)
    return error === true ? { message: 'It did not fail', expected: 'an error', actual } : undefined;
  const isInternal = dig(value, 'error', 'code') === ERROR_CODES.internal || (flow && faultIn(flow));
  if (error === true || (error === 'allowed' && !isInternal)) return undefined;
  const said = dig(value, 'error')
    ? describeError(dig(value, 'error'))
    : asString(dig(asArray(dig(value, 'result', 'content'))[0], 'text'));
  return {
    message: `The response is an error${said ? `: ${clip(said, 200)}` : ''}`,
    expected: error ? 'a result, or an error that is not internal' : 'a result',
    actual,
  };
}
