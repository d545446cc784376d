import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../support/paths.js';

const STEPS = 1000;
const SERVER = join(import.meta.dirname, '../support/instant-server.js');

export const title =
  'wirelens test, from start to exit, on 1,000 steps that each assert two values and save one';

function timeSteps(folder, schemaOf) {
  const steps = Array.from({ length: STEPS }, (_, n) => [
    '      - call: echo',
    `        args: { n: ${n}, before: '\${last}', day: 2026-03-01 }`,
    '        expect:',
    '          structuredContent.before: ${last}',
    `          ${schemaOf(n)}`,
    '        save: { last: structuredContent.n }',
  ]);
  const file = join(folder, 'steps.wirelens.yaml');
  const head = ['version: 1', 'vars: { last: -1 }', 'tests:', '  - name: many steps', '    steps:'];
  writeFileSync(file, [...head, ...steps.flat()].join('\n'));
  const since = performance.now();
  const output = execFileSync(
    process.execPath,
    [CLI, 'test', file, '--json', '--', process.execPath, SERVER],
    {
      env: { ...process.env, WIRELENS_HOME: folder },
    },
  );
  const ms = performance.now() - since;
  const [test] = JSON.parse(output).tests;
  assert.equal(test.steps.filter(({ status }) => status === 'passed').length, STEPS);
  return { ms };
}

export const trials = {
  shared: ({ folder }) => timeSteps(folder, () => 'structuredContent.day: { format: date }'),
  distinct: ({ folder }) => timeSteps(folder, (n) => `structuredContent.n: { minimum: ${n} }`),
};

export const rows = ({ shared, distinct }) => [
  { label: 'One schema for all steps', value: shared.ms, atMost: 2000 },
  { label: 'Another schema in each step', value: distinct.ms },
];
