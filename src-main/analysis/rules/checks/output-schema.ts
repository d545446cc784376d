import { formatPath, type JsonPath, textAt } from '@shared/json/text';
import { dig, isObject } from '@shared/json/values';
import type { Recording } from '../../../recording/store/recording';
import { quote, type Report, type Rule, specPage } from '../rule';
import type { Spot } from '../seen';
import { toolResultIn } from '../tool-result';

const PROBLEMS_PER_RESULT = 5;

/** A result that waits to be validated. It is read again from the file, so that a backlog holds no payloads. */
interface Waiting {
  slot: number;
  id?: string;
  tool?: string;
  /** Where the result is in its message. */
  at: JsonPath;
  schema: object;
}

async function judge(
  { slot, id, tool, at, schema }: Waiting,
  recording: Recording,
  report: Report,
): Promise<void> {
  const { validate } = await import('../../schema/validate');
  const found = recording.messageAt(slot, (message) => message.id === id);
  const start = [...at, 'structuredContent'];
  const value = found && textAt(found.json, [...found.message.path, ...start]);
  if (value === undefined) return;
  const { problems, unchecked } = await validate(JSON.stringify(schema), value);
  const spot: Spot = { slot, from: 'server', message: found?.message };
  if (unchecked)
    report(spot, `The output of ${quote(tool)} was not checked against its schema. ${unchecked}`, {
      path: start,
      tool,
      severity: 'warning',
      fix: 'Mend or simplify the outputSchema: a host has to run it on every result.',
    });
  for (const { path, message } of problems.slice(0, PROBLEMS_PER_RESULT))
    report(spot, `The output of ${quote(tool)} breaks its schema: ${formatPath(path)} ${message}.`, {
      path: [...start, ...path],
      tool,
      key: `${tool} ${path.filter((step) => typeof step === 'string').join('.')}`,
    });
}

export const outputSchemaRule: Rule = {
  id: 'output-schema-mismatch',
  severity: 'error',
  title: 'A result that breaks its tool’s outputSchema',
  why: 'Hosts validate it, and give the model an error in place of the result.',
  fix: 'Return structuredContent that fits the schema, or change the schema. For a failure, set "isError": true.',
  spec: specPage('server/tools#output-schema'),
  watch(report, scene) {
    let backlog: Waiting[] = [];
    let working: Promise<void> | undefined;
    const work = async (): Promise<void> => {
      while (backlog.length > 0) {
        const batch = backlog;
        backlog = [];
        for (const waiting of batch) {
          if (scene.stopped) break;
          // Reading fails only once the recording is closed, when nobody waits for the verdict.
          await judge(waiting, scene.recording, report).catch(() => {});
        }
      }
      working = undefined;
    };
    return {
      response(seen) {
        const found = toolResultIn(seen, scene);
        if (!found) return;
        const { tool, result, path } = found;
        const schema = dig(scene.tools.get(tool), 'outputSchema');
        if (!isObject(schema) || result.isError === true) return;
        if (result.structuredContent === undefined) {
          // Before 2025-06-18 there was no structured output to ask for.
          if ((seen.revision ?? '') >= '2025-06-18')
            report(
              seen,
              `The tool ${quote(tool)} has an outputSchema, but its result has no structuredContent.`,
              { path, tool },
            );
          return;
        }
        backlog.push({ slot: seen.slot, id: seen.message.id, tool, at: path, schema });
        working ??= work();
      },
      settled: async () => working,
    };
  },
};
