import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { ROOT } from '../support/paths';
import { rawStdio } from '../support/servers';
import { tempDir } from '../support/temp';
import { run } from './installed';

const { command, args } = rawStdio();
const PROGRAM = `
import { connect, ConnectError, openRecording, type Flow } from 'wirelens';

{
  await using client = await connect(${JSON.stringify({ command, args })}, { record: 'run.wirelens' });
  const flow: Flow = await client.callTool('exact', { id: 9007199254740993n, ratio: 1 });
  console.log(flow.outcome, flow.result.structuredContent.id);
  // @ts-expect-error There is no such outcome.
  if (flow.outcome === 'done') process.exit(1);
}
console.log((await openRecording('run.wirelens')).flows().at(-1)?.method);
await connect({ command: 'no-such-command' }).catch((error: unknown) => console.log(error instanceof ConnectError));
`;

test('the API works from the tarball in a project with only Node’s types, and without Electron', async () => {
  const cwd = tempDir();
  const packed = await run('npm', ['pack', '--json', '--pack-destination', cwd], { cwd: ROOT });
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: 'nodenext',
    target: 'es2022',
    lib: ['es2022'],
    types: [],
  };
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  writeFileSync(join(cwd, 'main.ts'), PROGRAM);
  const flags = ['--no-audit', '--no-fund', '--prefer-offline', '--legacy-peer-deps'];
  await run('npm', ['install', ...flags, `./${JSON.parse(packed)[0].filename}`, '@types/node@20'], { cwd });
  expect(existsSync(join(cwd, 'node_modules/electron'))).toBe(false);

  await run(join(ROOT, 'node_modules/.bin/tsc'), [], { cwd });
  const output = await run(process.execPath, ['main.js'], { cwd, env: { FORCE_COLOR: '0' } });
  expect(output).toBe('ok 9007199254740993n\ntools/call\ntrue\n');
});
