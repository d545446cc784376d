// Rules on how a tool names its view, and on what it gives a host that shows none.
import type { JsonPath } from '@shared/json/text';
import { asArray, asObject, asString, dig, isObject } from '@shared/json/values';
import { CALLERS, callersOf, FLAT_URI_KEY, viewUriOf } from '@shared/mcp-apps/definitions';
import type { ObservedMessage } from '../observed';
import { quote, type Rule } from '../rule';
import { toolResultIn } from '../tool-result';
import { appsPage, eachToolWithMeta } from './watching';

/** Each older key, with the path under `_meta.ui` that the standard has for it. */
const STANDARD_KEYS = new Map([
  [FLAT_URI_KEY, 'resourceUri'],
  ['openai/outputTemplate', 'resourceUri'],
  ['openai/widgetAccessible', 'visibility'],
  ['openai/visibility', 'visibility'],
  ['openai/widgetCSP', 'csp'],
  ['openai/widgetDomain', 'domain'],
  ['openai/widgetPrefersBorder', 'prefersBorder'],
]);

function problemsOf(ui: unknown, uri: unknown): [key: string, problem: string][] {
  if (ui !== undefined && !isObject(ui)) return [['', `is ${quote(ui)}, and has to be an object`]];
  const problems: [string, string][] = [];
  if (uri !== undefined && !asString(uri)?.startsWith('ui://'))
    problems.push(['resourceUri', `is ${quote(uri)}, and has to start with ui://`]);
  const visibility = dig(ui, 'visibility');
  const isCaller = (value: unknown): boolean => CALLERS.some((caller) => caller === value);
  if (visibility !== undefined && !(Array.isArray(visibility) && visibility.every(isCaller)))
    problems.push(['visibility', 'has to be an array of "model" and "app"']);
  return problems;
}

export const appToolRules: Rule[] = [
  {
    id: 'app-invalid-meta',
    severity: 'error',
    title: 'A tool’s _meta.ui is malformed',
    why: 'Hosts show no view for another scheme than ui://, and may offer a tool to callers that it was not meant for.',
    fix: 'Write "_meta": {"ui": {"resourceUri": "ui://server/view.html", "visibility": ["model", "app"]}}.',
    spec: appsPage('resource-discovery'),
    watch: (report) =>
      eachToolWithMeta(({ seen, item, path, tool }) => {
        const ui = dig(item, '_meta', 'ui');
        const uri = dig(ui, 'resourceUri') ?? dig(item, '_meta', FLAT_URI_KEY);
        for (const [key, problem] of problemsOf(ui, uri)) {
          const place = key ? ['_meta', 'ui', key] : ['_meta', 'ui'];
          report(seen, `In ${quote(tool)}, ${place.join('.')} ${problem}.`, {
            path: [...path, ...place],
            tool,
          });
        }
      }),
  },
  {
    id: 'app-csp-on-tool',
    severity: 'warning',
    title: 'csp or permissions on the tool in place of its resource',
    why: 'Hosts read them from the resource alone, so the view runs with no outside origin and no permission.',
    fix: 'Move them to _meta.ui of the contents that resources/read returns.',
    spec: appsPage('ui-resource-format'),
    watch: (report) =>
      eachToolWithMeta(({ seen, item, path, tool }) => {
        for (const key of ['csp', 'permissions'])
          if (dig(item, '_meta', 'ui', key) !== undefined)
            report(seen, `The tool ${quote(tool)} has _meta.ui.${key}, which belongs on its resource.`, {
              path: [...path, '_meta', 'ui', key],
              tool,
            });
      }),
  },
  {
    id: 'app-older-key',
    severity: 'warning',
    title: 'A key of an older Apps SDK without its standard twin',
    why: 'Only ChatGPT reads the openai/ keys, and the flat ui/resourceUri is deprecated. Other hosts show no view, or apply their defaults.',
    fix: 'Add the standard key under _meta.ui. The older one can stay beside it.',
    spec: appsPage('resource-discovery'),
    watch(report) {
      const check = (seen: ObservedMessage, holder: unknown, path: JsonPath, tool?: string): void => {
        const meta = asObject(dig(holder, '_meta'));
        for (const [key, twin] of STANDARD_KEYS)
          if (meta[key] !== undefined && dig(meta.ui, twin) === undefined)
            report(
              seen,
              `${quote(tool ?? dig(holder, 'uri'))} has _meta["${key}"], but not _meta.ui.${twin}.`,
              {
                path: [...path, '_meta', key],
                tool,
                // A view may call any tool by default.
                severity: key === 'openai/widgetAccessible' && meta[key] === true ? 'info' : undefined,
                fix: `Add _meta.ui.${twin}. The older key can stay beside it.`,
              },
            );
      };
      const tools = eachToolWithMeta(({ seen, item, path, tool }) => check(seen, item, path, tool));
      return {
        response(seen) {
          if (seen.method !== 'resources/read') return tools.response?.(seen);
          for (const [position, contents] of asArray(dig(seen.message.value.result, 'contents')).entries())
            check(seen, contents, ['result', 'contents', position]);
        },
      };
    },
  },
  {
    id: 'app-no-fallback',
    severity: 'error',
    title: 'A result with nothing for a host without Apps',
    why: 'The model reads content, and so does the user of a host that shows no views. Both get an empty result.',
    fix: 'Return a text block that says what the view shows.',
    spec: appsPage('server-behavior'),
    watch(report, tracker) {
      const check = (seen: ObservedMessage): void => {
        const found = toolResultIn(seen, tracker);
        const definition = found && tracker.tools.get(found.tool);
        if (!found || viewUriOf(definition) === undefined || !callersOf(definition).includes('model')) return;
        const { tool, result, path } = found;
        if (asArray(result.content).every((block) => asString(dig(block, 'text'))?.trim() === ''))
          report(seen, `${quote(tool)} has a view, and the content of its result is empty.`, {
            path: [...path, 'content'],
            tool,
          });
      };
      return { response: check, notification: check };
    },
  },
];
