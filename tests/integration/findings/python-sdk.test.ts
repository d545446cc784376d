import { beforeEach, expect, test } from 'vitest';
import { runCli } from '../../support/cli';
import { NO_PYTHON, PYTHON, pythonSdkMajor } from '../../support/programs';
import { fixturePath } from '../../support/servers';
import { tempFile } from '../../support/temp';

const SERVER = ['--', PYTHON, fixturePath('python-server.py')];

beforeEach(({ skip }) => {
  skip(!PYTHON, NO_PYTHON);
  skip(pythonSdkMajor() !== 1, 'the server is written for mcp 1');
});

test('a check of a server on the Python SDK raises no error', async () => {
  const { code, stdout } = await runCli(['check', '--json', ...SERVER]);
  const findings = JSON.parse(stdout).findings.map(({ severity, rule }) => `${severity} ${rule}`);
  // The SDK refuses both of these, but with other codes than the specification's.
  expect(findings.toSorted()).toEqual([
    'warning unknown-method-accepted',
    'warning unknown-resource-accepted',
  ]);
  expect(code).toBe(0);
});

test('what the Python SDK logs about server/discover is folded, and its other lines are not', async () => {
  const path = tempFile('python.wirelens');
  const call = await runCli(['call', 'add', 'a=1', 'b=2', '--record', path, ...SERVER]);
  expect(call.stdout).toMatch(/^3$/m);
  expect(call.stderr).toContain('server/discover made this legacy server log');
  const { stdout: log } = await runCli(['log', path]);
  expect(log).toMatch(/\d\d+ lines caused by server\/discover/);
  for (const text of [call.stderr, log]) {
    expect(text).toContain('Processing request');
    expect(text).not.toContain('literal_error');
  }
});
