import { chmodSync } from 'node:fs';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../src-main/apps/cli/command-list';
import { splitOffServer } from '../../src-main/apps/cli/server-command';
import { tempFile } from '../support/temp';

async function split(line: string) {
  const [name, ...words] = line.split(' ');
  const { command } = await COMMANDS[name].load();
  const { own, serverCommand } = splitOffServer(words, command.define(new Command()), command);
  return [name, ...own, ...(serverCommand.length > 0 ? ['--', ...serverCommand] : [])].join(' ');
}

test.each([
  'info -- node s.js',
  'list tools --json -- node s.js --json',
  'call node a=1 b:=2 -- node s.js c=3',
  'call x --cwd node -e A=1 -eB=2 --timeout=3 -- node -e 1',
  'prompt p a=1 -- node',
  'load x a=1 -- node s.js',
  'read file:///a -- node s.js',
  'check -- node s.js',
  'hosts -- node s.js',
  'test tests package.json -- node s.js',
  'replay node -- node s.js',
  'session start node -- node s.js',
  'tap --name node -- node --inspect s.js',
])('%s means the same without its --', async (line) => {
  expect(await split(line.replace(' -- ', ' '))).toBe(line);
});

test.each([
  'call x a=two words node s.js',
  'call x --url http://h/ node',
  'call x --session=dev node',
  'call x --no-such-flag node',
  'call x node -- node s.js',
  'check package.json',
  'session stop node',
  'servers remove node',
  'recordings name last node',
])('%s stays as it is', async (line) => {
  expect(await split(line)).toBe(line);
});

test('a word that has lost its quotes is not started where a flag names the server', async () => {
  await expect(split('call x text=about node --url http://h/')).rejects.toThrow(/Both "node" and --url/);
});

test.skipIf(process.platform === 'win32')('a data file with the executable bit is no program', async () => {
  const [recording, script] = [tempFile('b.wirelens', '{"format":"$(id)"}'), tempFile('s', '#!/bin/sh')];
  for (const file of [recording, script]) chmodSync(file, 0o777);
  expect(await split(`replay a.wirelens ${recording}`)).toBe(`replay a.wirelens ${recording}`);
  for (const program of [script, process.execPath])
    expect(await split(`replay a.wirelens ${program}`)).toBe(`replay a.wirelens -- ${program}`);
});
