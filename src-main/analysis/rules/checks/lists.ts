// Rules on what a server lists.
import { formatPath, type JsonPath } from '@shared/json/text';
import { asArray, asString, dig, isObject, type JsonObject } from '@shared/json/values';
import { LIST_BY_METHOD, LISTS, type ListSpec } from '@shared/lists';
import { NEWEST_LEGACY_VERSION } from '@shared/protocol-versions';
import { type Hooks, quote, type Rule, specPage } from '../rule';
import type { ObservedMessage } from '../observed';
import { inspectSchema, type SchemaInspection } from '../shapes/json-schema';
import { mapOf, object, oneOf, type Shape } from '../shapes/shape';
import { uriTemplateProblem } from '../shapes/uri-template';

const TOOLS = specPage('server/tools#tool');
const objectSchema = object({ type: oneOf('object') });
const notBoolean: Shape = (value, { fault }) => {
  if (typeof value === 'boolean')
    fault(`is ${value}, but before 2026-07-28 has to be an object: write ${value ? '{}' : '{"not": {}}'}`);
};
const legacyProperties = object({}, { properties: mapOf(notBoolean) });

export interface Page {
  seen: ObservedMessage;
  list: ListSpec;
  items: unknown[];
  /** It is the response to a request without a cursor. */
  first: boolean;
  nextCursor?: string;
}

export function eachPage(check: (page: Page) => void): Hooks {
  return {
    response(seen) {
      const list = LIST_BY_METHOD.get(seen.method);
      const { result } = seen.message.value;
      if (!list || !isObject(result) || seen.call?.state !== 'open') return;
      const first = typeof dig(seen.call.params, 'cursor') !== 'string';
      check({
        seen,
        list,
        items: asArray(result[list.field]),
        first,
        nextCursor: asString(result.nextCursor),
      });
    },
  };
}

export interface Item {
  seen: ObservedMessage;
  list: ListSpec;
  item: JsonObject;
  path: JsonPath;
  /** Its name, if it is a tool. */
  tool?: string;
}

export function itemsOf({ seen, list, items }: Page): Item[] {
  return items.flatMap((item, position) =>
    isObject(item)
      ? {
          seen,
          list,
          item,
          path: ['result', list.field, position],
          tool: list === LISTS.tools ? asString(item.name) : undefined,
        }
      : [],
  );
}

/** With a `keyword`, a page that does not have it is skipped, which spares a walk over every schema. */
export const eachTool = (check: (tool: Item) => void, keyword = ''): Hooks =>
  eachPage((page) => {
    if (page.list === LISTS.tools && page.seen.parsed.json?.includes(keyword)) itemsOf(page).forEach(check);
  });

function eachSchema(
  { seen, item, path }: Item,
  handlers: (at: JsonPath) => Pick<SchemaInspection, 'fault' | 'external'>,
): void {
  for (const field of ['inputSchema', 'outputSchema']) {
    const schema = item[field];
    if (field === 'outputSchema' && schema === undefined) continue;
    const at = [...path, field];
    const inspection = {
      protocolVersion: seen.protocolVersion ?? NEWEST_LEGACY_VERSION,
      path: at,
      ...handlers(at),
    };
    // From 2026-07-28 a tool's output may be any JSON value.
    if (field === 'inputSchema' || !seen.modern || !isObject(schema)) objectSchema(schema, inspection);
    if (!seen.modern && isObject(dig(schema, 'properties'))) legacyProperties(schema, inspection);
    if (isObject(schema)) inspectSchema(schema, inspection);
  }
}

export const listRules: Rule[] = [
  {
    id: 'invalid-tool-schema',
    severity: 'error',
    title: 'A tool with an invalid schema',
    why: 'Hosts and model APIs refuse the schema, and many then drop the whole list of tools.',
    fix: 'Make it valid JSON Schema with "type": "object" at its root. A tool without arguments takes {"type": "object", "properties": {}}.',
    spec: TOOLS,
    watch: (report) =>
      eachTool((found) =>
        eachSchema(found, (path) => ({
          fault(problem) {
            const { seen, tool } = found;
            report(seen, `In the tool ${quote(tool)}, ${formatPath(path)} ${problem}.`, {
              path,
              tool,
              key: `${tool} ${path.slice(3).join('.')}`,
            });
          },
        })),
      ),
  },
  {
    id: 'external-ref',
    severity: 'warning',
    title: 'A schema that refers to another document',
    why: 'Hosts must not fetch it, so they cannot read the schema and may reject the tool.',
    fix: 'Copy the definition into the schema’s $defs, and refer to it as #/$defs/Name.',
    spec: specPage('basic#json-schema-usage'),
    watch: (report) =>
      eachTool(
        (found) =>
          eachSchema(found, (path) => ({
            fault() {},
            external: (ref) =>
              report(found.seen, `A schema of the tool ${quote(found.tool)} refers to ${quote(ref, 200)}.`, {
                path,
                tool: found.tool,
              }),
          })),
        '$ref',
      ),
  },
  {
    id: 'duplicate-name',
    severity: 'warning',
    title: 'Two items with one name',
    why: 'Only one of them can be reached, and some model APIs refuse every request while two tools share a name.',
    fix: 'Rename one. If the same item comes twice, look at how the list is paged or registered.',
    spec: specPage('server/tools#tool-names'),
    watch(report, tracker) {
      const known = new Map<ListSpec, { keys: Set<unknown>; cursors: Set<unknown> }>();
      return eachPage((page) => {
        const { seen, list, first } = page;
        const pass = (!first && !tracker.crowded && known.get(list)) || {
          keys: new Set(),
          cursors: new Set(),
        };
        known.set(list, pass);
        // A page that is fetched again repeats its items by right.
        const cursor = dig(seen.call?.params, 'cursor');
        if (pass.cursors.has(cursor)) return;
        pass.cursors.add(cursor);
        for (const { item, path, tool } of itemsOf(page)) {
          const key = item[list.key];
          if (typeof key === 'string' && pass.keys.has(key))
            report(seen, `${list.method} has ${quote(key)} more than once.`, {
              path: [...path, list.key],
              tool,
            });
          pass.keys.add(key);
        }
      });
    },
  },
  {
    id: 'invalid-tool-name',
    severity: 'warning',
    title: 'A tool name that hosts may refuse',
    why: 'Hosts pass the name to model APIs, which accept only a few characters and refuse the whole request otherwise.',
    fix: 'Use only ASCII letters, digits, underscores and hyphens, and about 40 characters at most: hosts add the server’s name, and some stop at 60 in all. Put the readable name in "title".',
    spec: specPage('server/tools#tool-names'),
    watch: (report) =>
      eachTool(({ seen, tool, path }) => {
        if (tool === undefined || /^[\w.-]{1,128}$/.test(tool)) return;
        const odd = /[^\w.-]/u.exec(tool)?.[0];
        const problem = odd
          ? `has ${odd === ' ' ? 'a space' : `the character ${quote(odd)}`}`
          : `has ${tool.length} characters`;
        report(seen, `The tool name ${quote(tool)} ${problem}.`, { path: [...path, 'name'], tool });
      }),
  },
  {
    id: 'missing-description',
    severity: 'info',
    title: 'A tool without a description',
    why: 'A model chooses tools by their descriptions, so it will pass this one over or misuse it.',
    fix: 'Say what the tool does, and when to use it.',
    spec: TOOLS,
    watch: (report) =>
      eachTool(({ seen, item, tool, path }) => {
        if (tool !== undefined && !asString(item.description)?.trim())
          report(seen, `The tool ${quote(tool)} has no description.`, {
            path: [...path, 'description'],
            tool,
          });
      }),
  },
  {
    id: 'duplicate-description',
    severity: 'info',
    title: 'Two tools with one description',
    why: 'A model chooses tools by their descriptions, so only the names tell these apart.',
    fix: 'Say in each what sets it apart, and when to use the other.',
    spec: TOOLS,
    watch(report) {
      const owners = new Map<string, string>();
      return eachPage((page) => {
        if (page.list !== LISTS.tools) return;
        if (page.first) owners.clear();
        for (const { seen, item, tool, path } of itemsOf(page)) {
          const description = asString(item.description)?.trim();
          if (!description || tool === undefined) continue;
          const owner = owners.get(description) ?? tool;
          owners.set(description, owner);
          if (owner !== tool)
            report(seen, `The tool ${quote(tool)} has the same description as ${quote(owner)}.`, {
              path: [...path, 'description'],
              tool,
              key: owner,
            });
        }
      });
    },
  },
  {
    id: 'host-rejection',
    severity: 'warning',
    title: 'A tool or result that some hosts refuse',
    why: 'The protocol allows it, but a host, model API or client is known to drop it, often with every other tool. wirelens check looks for this, and wirelens hosts shows what each of them does.',
    fix: 'Run wirelens hosts, or open the Hosts view, for the change that each one needs.',
    spec: TOOLS,
    // Every profile would have to be loaded for a plain call. See `addHostFindings`.
    watch: () => ({}),
  },
  {
    id: 'invalid-uri-template',
    severity: 'error',
    title: 'A malformed URI template',
    why: 'A host cannot expand it, so the resources behind it cannot be read.',
    fix: 'Write it as RFC 6570 says, such as file:///{+path} or users://{user_id}{?fields}.',
    spec: specPage('server/resources#resource-templates'),
    watch: (report) =>
      eachPage((page) => {
        if (page.list !== LISTS.templates) return;
        for (const { seen, item, path } of itemsOf(page)) {
          const found = uriTemplateProblem(asString(item.uriTemplate) ?? '');
          if (found)
            report(seen, `The URI template ${quote(item.uriTemplate, 200)} ${found.problem}.`, {
              path: [...path, 'uriTemplate'],
              severity: found.tolerated ? 'warning' : undefined,
            });
        }
      }),
  },
  {
    id: 'cursor-loop',
    severity: 'error',
    title: 'A list whose pages never end',
    why: 'A host asks for the next page for as long as it gets a cursor, so it never finishes loading.',
    fix: 'Read the request’s cursor, and leave nextCursor out of the last page. An empty string is still a cursor.',
    spec: specPage('server/utilities/pagination'),
    watch(report) {
      /** By list, the cursors that this pass has asked for. */
      const trails = new Map<ListSpec, Set<unknown>>();
      return eachPage(({ seen, list, first, nextCursor }) => {
        const trail = (!first && trails.get(list)) || new Set();
        const cursor = dig(seen.call?.params, 'cursor');
        const isNewPage = !trail.has(cursor);
        trails.set(list, trail.add(cursor));
        if (isNewPage && nextCursor !== undefined && trail.has(nextCursor))
          report(
            seen,
            `${list.method} gives the cursor ${quote(nextCursor)} again, which leads back to a page that has come.`,
            {
              path: ['result', 'nextCursor'],
            },
          );
      });
    },
  },
];
