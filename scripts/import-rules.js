// The import rules of docs/architecture.md#folders. oxlint sees a specifier's text, not where it leads, and
// knows no cycle between folders.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { parseSync } from 'vite';

/** A group imports only those before it. Groups that share a place do not import each other. */
const ORDER = {
  'src-main': ['platform', 'recording', ['analysis', 'connect'], 'proxy', 'api', 'workflows', 'apps'],
  'src-renderer': ['ui', 'core', 'widgets', 'features', 'app'],
  'src-shared': [],
};

/** Everything else reads flows, so that all readers agree on what a call is. */
const RECORD_INDEX = 'src-main/recording/store/record-index';
const INDEX_READERS = ['src-main/recording/', 'src-main/analysis/log/'];

function specifiersIn(file, text) {
  const { staticImports, staticExports, dynamicImports } = parseSync(file, text).module;
  return [
    ...[...staticImports, ...staticExports.flatMap(({ entries }) => entries)].map(
      ({ moduleRequest }) => moduleRequest?.value ?? '',
    ),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => text.slice(start + 1, end - 1)),
  ];
}

const placeOf = (root, group) => ORDER[root].findIndex((place) => [place].flat().includes(group));

/** Why `from` may not import `to`, if it may not. Both are lists of path segments. */
function wrongDirection([root, group, folder, ...rest], [toRoot, toGroup, toFolder]) {
  const isEntry = folder === undefined;
  if (root !== toRoot || root === 'src-shared' || isEntry) return undefined;
  if (group === toGroup) {
    const crossesFeatures = group === 'features' && (folder !== toFolder || rest.length === 0);
    return crossesFeatures ? 'features meet only through core and widgets' : undefined;
  }
  const place = placeOf(root, toGroup);
  return place >= 0 && place < placeOf(root, group) ? undefined : `${group} may not import ${toGroup}`;
}

/** `edges` maps each node to a map of the nodes that it imports, with one import as evidence. */
function cyclesIn(edges) {
  const cycles = [];
  const done = new Set();
  const visit = (node, path) => {
    if (path.includes(node)) {
      const ring = path.slice(path.indexOf(node));
      const steps = ring.map((each, at) => edges.get(each).get(ring[at + 1] ?? node));
      cycles.push(`A cycle between ${ring.join(' and ')}:\n  ${steps.join('\n  ')}`);
    } else if (!done.has(node)) {
      for (const next of edges.get(node)?.keys() ?? []) visit(next, [...path, node]);
      done.add(node);
    }
  };
  for (const node of edges.keys()) visit(node, []);
  return cycles;
}

/** `sources` maps each file's path from the project's root to its text. Returns what is wrong. */
export function checkImports(sources) {
  const problems = new Set();
  const edges = new Map();
  for (const [file, text] of sources) {
    const from = file.split('/');
    const [root, group] = from;
    if (root !== 'src-shared' && from.length > 2 && placeOf(root, group) < 0)
      problems.add(`${root}/${group} is not one of the groups`);
    for (const specifier of specifiersIn(file, text)) {
      if (!/^(\.|@shared\/)/.test(specifier)) continue;
      const path = specifier.startsWith('.')
        ? posix.join(posix.dirname(file), specifier)
        : specifier.replace('@shared', 'src-shared');
      const target = [`${path}.ts`, `${path}.tsx`, `${path}/index.ts`].find((each) => sources.has(each));
      const to = (target ?? path).split('/');
      const evidence = `${file} imports ${to.join('/')}`;
      const reason = wrongDirection(from, to);
      if (reason) problems.add(`${evidence}: ${reason}`);
      if (path === RECORD_INDEX && !INDEX_READERS.some((folder) => file.startsWith(folder)))
        problems.add(`${evidence}: only recording and the log may use the record index`);
      // An import counts between the two files or folders at which the paths part, so one search finds both kinds of cycle.
      const depth = from.findIndex((segment, at) => segment !== to[at]) + 1;
      const [importer, imported] = [from, to].map((segments) => segments.slice(0, depth).join('/'));
      if (!reason) edges.set(importer, (edges.get(importer) ?? new Map()).set(imported, evidence));
    }
  }
  return [...problems, ...cyclesIn(edges)];
}

export function readSources(project) {
  const files = Object.keys(ORDER).flatMap((root) =>
    readdirSync(join(project, root), { recursive: true })
      .filter((file) => /\.tsx?$/.test(file))
      .map((file) => posix.join(root, ...file.split(sep))),
  );
  return new Map(files.map((file) => [file, readFileSync(join(project, file), 'utf8')]));
}
