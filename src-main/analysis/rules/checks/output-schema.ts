import { childrenOf, formatPath, type JsonPath, spanAt, textAt } from '@shared/json/text';
import { asArray, dig, isObject } from '@shared/json/values';
import type { Recording } from '../../../recording/store/recording';
import { mayLoseDigits } from '../../schema/exact-numbers';
import { quote, type Report, type Rule, specPage } from '../rule';
import type { ObservedMessage, Spot } from '../observed';
import { toolResultIn } from '../tool-result';

const PROBLEMS_PER_RESULT = 5;
const FORMAT_FIX =
  'Send the value in that format, or remove "format". JSON Schema 2020-12 does not assert formats, but the TypeScript SDK does.';

/** A result that waits to be validated. It is read again from the file, so that a backlog holds no payloads. */
interface Waiting {
  slot: number;
  id?: string;
  tool?: string;
  /** Where the result is in its message. */
  at: JsonPath;
  schema: object;
  /** The schema as it was written, where parsing may have changed a number. */
  exactSchema?: string;
}

async function checkResult(
  { slot, id, tool, at, schema, exactSchema }: Waiting,
  recording: Recording,
  report: Report,
): Promise<void> {
  const { validateOutput } = await import('../../schema/validate');
  const found = recording.messageAt(
    slot,
    (message) => message.id === id && isObject(dig(message.value, ...(at as string[]))),
  );
  const start = [...at, 'structuredContent'];
  const value = found && textAt(found.json, [...found.message.path, ...start]);
  if (value === undefined) return;
  const {
    problems,
    warnings = [],
    unchecked,
  } = await validateOutput(exactSchema ?? JSON.stringify(schema), value);
  const spot: Spot = { slot, from: 'server', message: found?.message };
  if (unchecked)
    report(spot, `The output of ${quote(tool)} was not checked against its schema. ${unchecked}`, {
      path: start,
      tool,
      severity: 'warning',
      fix: 'Fix or simplify the outputSchema: a host has to run it on every result.',
    });
  for (const problem of [...problems, ...warnings].slice(0, PROBLEMS_PER_RESULT)) {
    const { path, message } = problem;
    const isFormat = warnings.includes(problem);
    report(
      spot,
      `The output of ${quote(tool)} ${isFormat ? 'does not have the format that its schema names' : 'breaks its schema'}: ${formatPath(path)} ${message}.`,
      {
        ...(isFormat && { severity: 'warning', fix: FORMAT_FIX }),
        path: [...start, ...path],
        tool,
        key: `${tool} ${path.filter((step) => typeof step === 'string').join('.')}`,
      },
    );
  }
}

function keepExactSchemas(
  { parsed: { json }, message }: ObservedMessage,
  exact: WeakMap<object, string>,
): void {
  const tools = asArray(dig(message.value.result, 'tools'));
  if (!json?.includes('"outputSchema"') || tools.length === 0 || !mayLoseDigits(json)) return;
  const list = spanAt(json, [...message.path, 'result', 'tools']);
  for (const { key, start, end } of list ? childrenOf(json, list.start) : []) {
    const schema = dig(tools[Number(key)], 'outputSchema');
    const text = isObject(schema) && textAt(json.slice(start, end), ['outputSchema']);
    if (text) exact.set(schema, text);
  }
}

export const outputSchemaRule: Rule = {
  id: 'output-schema-mismatch',
  severity: 'error',
  title: 'A result that breaks its tool’s outputSchema',
  why: 'Hosts validate it, and give the model an error in place of the result.',
  fix: 'Return structuredContent that fits the schema, or change the schema. For a failure, set "isError": true.',
  spec: specPage('server/tools#output-schema'),
  watch(report, tracker) {
    let backlog: Waiting[] = [];
    let working: Promise<void> | undefined;
    const work = async (): Promise<void> => {
      while (backlog.length > 0) {
        const batch = backlog;
        backlog = [];
        for (const waiting of batch) {
          if (tracker.stopped) break;
          // Reading fails only once the recording is closed, when nobody waits for the verdict.
          await checkResult(waiting, tracker.recording, report).catch(() => {});
        }
      }
      working = undefined;
    };
    const exact = new WeakMap<object, string>();
    const check = (seen: ObservedMessage): void => {
      if (seen.method === 'tools/list') return keepExactSchemas(seen, exact);
      const found = toolResultIn(seen, tracker);
      if (!found) return;
      const { tool, result, path } = found;
      const schema = dig(tracker.tools.get(tool), 'outputSchema');
      if (!isObject(schema) || result.isError === true) return;
      if (result.structuredContent === undefined) {
        // Before 2025-06-18 there was no structured output to ask for.
        if ((seen.protocolVersion ?? '') >= '2025-06-18')
          report(
            seen,
            `The tool ${quote(tool)} has an outputSchema, but its result has no structuredContent.`,
            { path, tool },
          );
        return;
      }
      backlog.push({
        slot: seen.slot,
        id: seen.message.id,
        tool,
        at: path,
        schema,
        exactSchema: exact.get(schema),
      });
      working ??= work();
    };
    return { response: check, notification: check, settled: async () => working };
  },
};
