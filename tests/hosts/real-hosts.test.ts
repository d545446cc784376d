// Holds each measured profile to the requests that the real host sends.
import { join } from 'node:path';
import { beforeAll, describe, expect, type ExpectStatic, test } from 'vitest';
import type { HostInput } from '../../src-main/analysis/hosts/input';
import { withOutputChecks } from '../../src-main/analysis/hosts/output-checks';
import { PROFILES } from '../../src-main/analysis/hosts/profile-list';
import { hostReport } from '../../src-main/analysis/hosts/report';
import { isAsPredicted } from '../../src-main/analysis/hosts/steps/results';
import { installedHosts } from '../../src-main/workflows/hosts/live';
import { plannedCalls } from '../../src-main/workflows/hosts/measured-report';
import { runHost } from '../../src-main/workflows/hosts/run-host';
import type { SeenTool } from '../../src-shared/host-report';
import { compareJson } from '../../src-shared/json/compare';
import { formatPath, replaceAt } from '../../src-shared/json/text';
import { inputOf } from '../support/host-input';
import { CASES } from './cases';
import { folderOf, HOSTS, SERVERS } from './pinned.js';
import { CACHE, checkPublished, type Published } from './published-servers';
import { randomTools } from './random-tools';

const SEED = Number(process.env.WIRELENS_HOSTS_SEED ?? 1);
const RANDOM_TOOLS = 300;
const VETTING = [
  'suspicious-instruction',
  'hidden-text',
  'hidden-characters',
  'misleading-annotation',
  'definition-changed',
];

const brief = (text?: string | null): string =>
  JSON.stringify(
    text && text.length > 600 ? `${text.slice(0, 300)} [${text.length}] ${text.slice(-300)}` : text,
  );

function toolDifferences(predicted: SeenTool[], sent: SeenTool[]): string[] {
  const left = new Map(sent.map((tool) => [tool.name, tool]));
  const differences = predicted.flatMap(({ name, description, inputSchema }) => {
    const real = left.get(name);
    if (!real || !left.delete(name)) return `${name} was not sent`;
    if (real.description !== description)
      return `${name}: ${brief(description)} was ${brief(real.description)}`;
    return compareJson(inputSchema, real.inputSchema)
      .slice(0, 2)
      .map(({ path, before, after }) => `${name}: ${formatPath(path)}: ${brief(before)} was ${brief(after)}`);
  });
  return [...differences, ...[...left.keys()].map((name) => `${name} was sent`)];
}

/** Gives the number of tools that the host sent. */
async function compare(
  check: ExpectStatic,
  pinned: (typeof HOSTS)[number],
  plain: HostInput,
  resultNames: string[] = [],
) {
  const [host] = await installedHosts(
    [pinned.id],
    join(CACHE, folderOf(pinned), 'node_modules', pinned.program),
  );
  const input = await withOutputChecks(plain, [pinned.id]);
  const predicted = hostReport(
    input,
    PROFILES.find(({ id }) => id === pinned.id)!,
  );
  const run = await runHost(host!, input, (tools) => plannedCalls(input, predicted, tools));

  const differences = toolDifferences(
    predicted.tools.flatMap(({ seen }) => seen ?? []),
    run.tools,
  );
  if (run.instructions !== predicted.instructions)
    differences.push(`instructions: ${brief(predicted.instructions)} were ${brief(run.instructions)}`);
  predicted.results.forEach(({ seq, seen }, position) => {
    const real = run.results.get(seq);
    if (real === undefined || !isAsPredicted(seen ?? '', real))
      differences.push(`result "${resultNames[position]}": ${brief(seen)} was ${brief(real)}`);
  });
  check(differences).toEqual([]);
  check(run.version).toBe(predicted.version);
  return run.tools.length;
}

describe.each(HOSTS)('$id $version sends what its profile predicts', (host) => {
  test.concurrent.for(Object.keys(CASES))('for %s', async (name, context) => {
    await compare(context.expect, host, inputOf(CASES[name]!), Object.keys(CASES[name]!.results ?? {}));
  });

  test(`for ${RANDOM_TOOLS} random tools of seed ${SEED}`, async () => {
    const sent = await compare(expect, host, inputOf({ pages: [randomTools(SEED, RANDOM_TOOLS)] }));
    expect(sent).toBeGreaterThan(RANDOM_TOOLS / 2);
  });
});

describe('published servers', () => {
  const published = new Map<string, Published>();
  beforeAll(async () => {
    for (const server of SERVERS) published.set(server.bin, await checkPublished(server));
  });

  test('none raises a vetting warning', () => {
    const alarms = [...published].flatMap(([bin, { findings }]) =>
      findings.filter(({ rule }) => VETTING.includes(rule)).map(({ message }) => `${bin}: ${message}`),
    );
    expect(alarms).toEqual([]);
  });

  test.concurrent.for(HOSTS)('$id sends what its profile predicts for their tools', async (host, context) => {
    // They share a run, and a prefix keeps their names apart.
    const tools = [...published.values()].flatMap((server, position) =>
      server.tools.map(({ name, text }) => replaceAt(text, ['name'], JSON.stringify(`s${position}_${name}`))),
    );
    const sent = await compare(context.expect, host, inputOf({ pages: [tools] }));
    context.expect(sent).toBeGreaterThan(tools.length * 0.9);
    await context.annotate(`${sent} of ${tools.length} tools were sent`);
  });
});
