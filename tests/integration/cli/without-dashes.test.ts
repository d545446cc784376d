// PowerShell drops a bare `--` on its way to a script, and npm's shim is one.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli';
import { CLI_PATH, fixturePath } from '../../support/paths';
import { NO_PWSH, PWSH, PWSH_ENV } from '../../support/programs';
import { tempFile } from '../../support/temp';

test('a call typed in PowerShell reaches the server, with -- bare or in quotes', async ({ skip }) => {
  skip(!PWSH, NO_PWSH);
  const shim = tempFile('wirelens.ps1', `& '${process.execPath}' '${CLI_PATH}' $args\nexit $LASTEXITCODE`);
  const seen = tempFile('seen.ps1', '$args -join " "');
  const server = `node '${fixturePath('process-server.js')}'`;
  const lines = [
    `& '${seen}' a -- b`,
    `& '${shim}' call echo message=bare -- ${server} --json`,
    `& '${shim}' call echo message=quoted '--' ${server} --url x`,
  ];
  const { stdout } = await promisify(execFile)(
    PWSH,
    ['-NoProfile', '-File', tempFile('typed.ps1', lines.join('\n'))],
    {
      env: { ...process.env, ...PWSH_ENV },
    },
  );
  expect(stdout.trim().split(/\r?\n/)).toEqual(['a b', 'bare', 'quoted']);
});

test('a mistyped program is named', async () => {
  const { code, stderr } = await runCli(['info', 'nodee', 'index.js']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('No program "nodee" was found.')]);
});
