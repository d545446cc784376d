import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import {
  LIST_IN_POWERSHELL,
  parseProcesses,
} from '../../../src-main/connect/transports/process/windows-tree';
import { NO_PWSH, PWSH, PWSH_ENV } from '../../support/programs';

test('PowerShell lists processes with their parents and times', async ({ skip }) => {
  skip(!PWSH, NO_PWSH);
  // Only Windows has this command.
  const standIn = `function Get-CimInstance {
    [pscustomobject]@{ ParentProcessId = [uint32]0; ProcessId = [uint32]0; CreationDate = $null }
    [pscustomobject]@{ ParentProcessId = [uint32]8; ProcessId = [uint32]12; CreationDate = [datetime]'2026-01-02T03:04:05.678Z' }
  }`;
  const args = ['-NoProfile', '-Command', `${standIn}; ${LIST_IN_POWERSHELL}`];
  const { stdout } = await promisify(execFile)(PWSH, args, {
    env: { ...process.env, ...PWSH_ENV, TZ: 'Asia/Tokyo' },
  });
  expect(parseProcesses(stdout)).toEqual([
    { parent: 8, pid: 12, started: Date.parse('2026-01-02T03:04:05.678Z') },
  ]);
});
