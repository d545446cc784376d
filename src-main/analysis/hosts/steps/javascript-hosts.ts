// What the hosts that are written in JavaScript have in common.
import type { Evidence } from '@shared/host-report';
import { compareJson } from '@shared/json/compare';
import { textAt } from '@shared/json/text';
import type { Step } from '../profile';
import { SDK_1_OUTPUT, validatesOutput } from './client-results';
import { booleanProperty, misshapenOptional, outputIsNoObject, withoutEssentials } from './clients';
import { isForAppsOnly } from './list';
import { malformedResult } from './result-losses';
import { dropsAllTools, eachResult, eachTool } from './step';

/** The TypeScript SDK 1 parses a page as a whole. */
export const listsWithSdk1 = (evidence: Evidence): Step =>
  dropsAllTools(
    evidence,
    'list',
    (tool) =>
      withoutEssentials(tool) ?? misshapenOptional(tool) ?? outputIsNoObject(tool) ?? booleanProperty(tool),
  );

/** After these, a result that the SDK refuses has `seen` null. */
export const callsWithSdk1 = (evidence: Evidence): Step[] => [
  eachResult(evidence, (result, losses) => {
    const problem = malformedResult(result.recorded, { content: result.recorded.value.content ?? [] });
    if (!problem) return;
    result.seen = null;
    losses.reject(result, problem);
  }),
  validatesOutput(evidence, SDK_1_OUTPUT),
];

export const showsAppTools = (evidence: Evidence): Step =>
  eachTool(evidence, 'list', (tool, losses) => {
    if (!isForAppsOnly(tool)) return;
    losses.alter(tool, {
      rule: 'app-tool-shown',
      path: ['_meta', 'ui', 'visibility'],
      message: 'The tool is meant for an app alone, but the model gets it.',
      fix: 'List it only to clients that declare the extension io.modelcontextprotocol/ui.',
    });
  });

/** A rounded bound does no harm, but a value that the model may send back does. */
export const roundsNumbers = (evidence: Evidence): Step =>
  eachTool(evidence, 'schemas', (tool, losses) => {
    const { text, value } = tool.listed;
    if (!/"(enum|const|default)"/.test(text) || !/\d{16}/.test(text)) return;
    const change = compareJson(textAt(text, ['inputSchema']), JSON.stringify(value.inputSchema)).find(
      ({ path, before = '' }) =>
        /^-?\d+$/.test(before) && path.slice(-2).some((key) => /^(enum|const|default)$/.test(String(key))),
    );
    if (!change) return;
    losses.alter(tool, {
      rule: 'number-rounded',
      path: ['inputSchema', ...change.path],
      message: `${change.before} becomes ${change.after}.`,
      fix: 'Use a string for an integer above 2^53.',
    });
  });
