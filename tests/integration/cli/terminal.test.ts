import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, test, vi } from 'vitest';
import { formsArgs } from '../../support/forms';
import { CLI_PATH } from '../../support/paths';
import { sdkStdio, serverArgs } from '../../support/servers';
import { recordsIn } from '../../support/serving';
import { tempFile } from '../../support/temp';

/** Runs the CLI on a real pseudo-terminal, typing each line once its prompt is there. */
async function onTerminal(args: string[], lines: [prompt: string, typed: string][]) {
  const line = [process.execPath, CLI_PATH, ...args].map((word) => `'${word}'`).join(' ');
  const child = spawn('script', ['--quiet', '--return', '--command', line, '/dev/null'], { timeout: 50_000 });
  const closed = once(child, 'close');
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  for (const [prompt, typed] of lines) {
    await vi.waitFor(() => expect(screen).toContain(prompt), { timeout: 30_000 });
    child.stdin.write(`${typed}\r`);
  }
  const [code] = await closed;
  return { code, screen };
}

// `script` takes other arguments on macOS, and Windows has none.
describe.runIf(process.platform === 'linux')('on a terminal', () => {
  test.each(['modern', 'legacy'] as const)('a %s server’s form is asked field by field', async (era) => {
    const { code, screen } = await onTerminal(
      ['call', 'elicit', ...serverArgs(sdkStdio(era))],
      [
        ['Accept, decline or cancel?', ''],
        ['name* (string, default "Ada")', 'Zoë'],
        ['age (integer', ''],
        ['colour (', 'blue'],
        ['sure (', 'no'],
      ],
    );
    expect(screen).toContain('{"name":"Zoë","age":36,"colour":"blue","sure":false}');
    expect(code).toBe(0);
  });

  test('Ctrl+C at a legacy server’s form cancels the call and the elicitation', async () => {
    const path = tempFile('cancelled.wirelens');
    await onTerminal(
      ['call', 'elicit', '--record', path, ...serverArgs(sdkStdio('legacy'))],
      [['Accept, decline or cancel?', '\x03']],
    );
    const sent = recordsIn(path).filter(({ type, from }) => type === 'frame' && from === 'client');
    expect(sent.slice(-2).map(({ text }) => JSON.parse(text))).toMatchObject([
      { method: 'notifications/cancelled' },
      { result: { action: 'cancel' } },
    ]);
  });

  test('an optional field of pydantic’s that is left empty is not sent', async () => {
    const age = { anyOf: [{ type: 'integer' }, { type: 'null' }], default: null };
    const params = JSON.stringify({ message: 'Age?', requestedSchema: { properties: { age } } });
    const { screen } = await onTerminal(
      ['call', 'ask', 'method=elicitation/create', `params:=${params}`, ...formsArgs()],
      [
        ['Accept, decline or cancel?', ''],
        ['age (integer or null)', ''],
      ],
    );
    expect(screen).toContain('"action":"accept","content":{}');
  });

  test('a sampling result is typed by hand', async () => {
    const { screen } = await onTerminal(
      ['call', 'sample', ...serverArgs(sdkStdio())],
      [['The model’s response', 'Sunny']],
    );
    expect(screen).toContain('What is the weather in Oslo?');
    expect(screen).toContain('{"type":"text","text":"Sunny"}');
  });
});
