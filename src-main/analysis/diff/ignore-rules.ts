// The paths that a comparison leaves out: `[NAME:]$.result.items[*].created`, or `$..created` at any depth.
import type { Subject } from '@shared/api/compare';
import { ANY, DEEP, parsePath, type Segment } from '@shared/json/path';
import { formatPath, type JsonPath } from '@shared/json/text';

export interface IgnoreRule {
  text: string;
  /** The only tool, prompt, resource or method that it holds for. */
  scope?: string;
  segments: Segment[];
}

/** Throws for text that is no path. */
export function parseRule(text: string): IgnoreRule {
  const [, scope, path = text.trim()] = /^(?!\$)(.+?):(\$.*)$/s.exec(text.trim()) ?? [];
  const segments = segmentsOf(path);
  if (!segments)
    throw new Error(
      `${JSON.stringify(text)} is not a path. Write one like $.result.items[*].created, $..created or TOOL:$.result.id.`,
    );
  // A rule is held against the place of a difference, where the two sides may have different items.
  if (segments.some((segment) => typeof segment === 'object'))
    throw new Error(
      `${JSON.stringify(text)} is not a path to ignore: write [*] for a filter or a position from the end.`,
    );
  return { text, scope, segments };
}

/** A recording may hold a rule that this version cannot read. Without it more differences show, never fewer. */
export function readableRules(texts: string[]): IgnoreRule[] {
  return texts.flatMap((text) => {
    try {
      return [parseRule(text)];
    } catch {
      return [];
    }
  });
}

function segmentsOf(path: string): Segment[] | undefined {
  try {
    return parsePath(path);
  } catch {
    return undefined;
  }
}

/** A rule covers all that lies below its path. Its leading `result` may be left out. */
export function covers({ scope, segments }: IgnoreRule, { method, name }: Subject, path: JsonPath): boolean {
  if (scope !== undefined && scope !== name && scope !== method) return false;
  const impliesResult = path[0] === 'result' && typeof segments[0] === 'string' && segments[0] !== 'result';
  let reached = impliesResult ? [0, 1] : [0];
  for (const segment of segments) {
    const [first] = reached;
    if (first === undefined) return false;
    reached =
      segment === DEEP
        ? Array.from({ length: path.length - first + 1 }, (_, step) => first + step)
        : reached
            .filter((at) => at < path.length && (segment === ANY || segment === String(path[at])))
            .map((at) => at + 1);
  }
  return reached.length > 0;
}

/** With `everyItem` it covers the same field in all items of a list, though not in all content blocks. */
export function ruleFor({ method, name }: Subject, path: JsonPath, everyItem = false): string {
  const steps = path.map((key, at) =>
    everyItem && typeof key === 'number' && at > 2 ? '[*]' : formatPath([key]).slice(1),
  );
  const scope = name === '' || /^[$\s]|:\$/.test(name) ? method : name;
  return `${scope}:$${steps.join('')}`;
}
