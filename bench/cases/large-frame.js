import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { openSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, RAW_SERVER } from '../support/paths.js';

const BYTES = 128 * 1024 * 1024 - 1000;

export const title = 'The most memory that a command takes for one frame of 128 MiB';

function peakOf(folder, args) {
  const [peak, output] = [join(folder, 'peak.txt'), join(folder, 'stdout.txt')];
  const probe = `import { writeFileSync } from 'node:fs';
    process.on('exit', () => writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`;
  execFileSync(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(probe)}`, CLI, ...args],
    {
      env: { ...process.env, WIRELENS_HOME: folder },
      stdio: ['ignore', openSync(output, 'w'), 'ignore'],
    },
  );
  return { megabytes: (Number(readFileSync(peak, 'utf8')) * 1024) / 1e6, printed: statSync(output).size };
}

function call(folder, name) {
  const record = ['--record', join(folder, name)];
  const figures = peakOf(folder, [
    'call',
    'big',
    `bytes=${BYTES}`,
    ...record,
    '--',
    process.execPath,
    RAW_SERVER,
  ]);
  assert.equal(figures.printed, BYTES + 1);
  return figures;
}

export const trials = {
  call: ({ folder }) => call(folder, 'a.wirelens'),
  diff({ folder }) {
    const names = ['a.wirelens', 'b.wirelens'];
    for (const name of names) call(folder, name);
    return peakOf(folder, ['diff', ...names.map((name) => join(folder, name))]);
  },
};

export const rows = (medians) =>
  Object.entries(medians).map(([label, { megabytes }]) => ({
    label,
    value: megabytes,
    unit: 'MB',
    baseline: BYTES / 1e6,
    against: 'the frame',
    atMost: 4,
  }));
