import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { openWithFindings } from '../../src-main/api/wiring';
import { FORMATS } from '../../src-main/workflows/export-formats';
import { redacted } from '../../src-main/workflows/export/redaction';
import { sourceOf } from '../../src-main/workflows/export/source';
import { runCli } from '../support/cli';
import { hostileSession } from '../support/hostile-session';
import { frame, TROUBLED_SESSION, writeRecording } from '../support/log-samples';
import { CLI_PATH } from '../support/paths';
import { sdkStdio, serverArgs } from '../support/servers';
import { tempDir, tempFile } from '../support/temp';

async function report(format: 'md' | 'html', file: string, { redact = false, ...options }: any = {}) {
  const { recording, findings } = await openWithFindings(file);
  try {
    await recording.load();
    await findings.finish();
    const exact = sourceOf(recording);
    const source = redact ? await redacted(exact, { known: [], patterns: [], keep: [] }) : exact;
    return await text(FORMATS[format].write(source, { findings, ...options }));
  } finally {
    await recording.close();
  }
}

/** As GitHub parses it, less its code. */
const outsideCode = (markdown: string) =>
  renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, markdown)).replace(
    /<code[^]*?<\/code>/g,
    '',
  );
const UNSEEN = /[^\P{Cc}\n\t]|\p{Bidi_Control}/u;

test('Markdown has each call with its exact frames, its stderr and how it ended, and the findings with fixes', async () => {
  const markdown = await report('md', writeRecording(TROUBLED_SESSION));
  expect(markdown).toContain('- Protocol version: `2025-11-25`\n- Transport: `stdio`');
  expect(markdown.match(/^## `.*?`: [^,\n]*/gm)).toEqual([
    // Its result has no serverInfo.
    '## `initialize`: ok',
    '## `tools/call search_orders`: ok',
    '## `tools/call refund`: JSON-RPC error',
    '## `tools/call crash`: no response',
  ]);
  expect(markdown).toContain(
    '\n{"jsonrpc":"2.0","id":2,"result":{"id":9007199254740993,"ratio":1.0,"city":"Malmö"}}\n',
  );
  expect(markdown).toContain('**stderr**\n\n```text\nwarehouse \\u202eslow\n```');
  expect(markdown).toMatch(/\(record 2\): `.*orders@1\.4\.0.*`\n {2}- Fix: \S/);
});

test('a filter, or any one record of a call, chooses that call', async () => {
  const file = writeRecording(TROUBLED_SESSION);
  for (const options of [{ filter: '"No such order"' }, { seq: 7 }, { seq: 10 }]) {
    const markdown = await report('md', file, options);
    expect(markdown.match(/^## `.*`/gm)).toEqual(['## `tools/call refund`']);
    expect(markdown).toMatch(/Left out: \d+ findings about other records/);
  }
  expect(await report('md', file, { seq: 2 })).toContain('```text\n> orders@1.4.0 start\n```');
  const page = await report('html', file, { filter: '"No such order"' });
  expect(page.match(/<details\s+id="r\d+/g)?.map((tag) => tag.replace(/\D/g, ''))).toEqual(['7', '10']);
});

test('a server’s text stays text in both formats, the secret is gone, and what is clipped is named', async () => {
  const file = hostileSession();
  const markdown = await report('md', file, { redact: true });
  const page = await report('html', file, { redact: true });
  expect(markdown).toContain('# heading');
  expect(outsideCode(markdown)).not.toMatch(/heading|script|<img|<table|@ann|evil/);
  expect(page.match(/<script|<img/g)).toEqual(['<script']);
  for (const output of [markdown, page]) {
    expect(output).not.toMatch(UNSEEN);
    expect(output).not.toContain('tulip');
    expect(output).toContain('\\u202eevil');
    expect(output).toMatch(/Clipped to the first [\d,]+ characters/);
    expect(Buffer.byteLength(output)).toBeLessThan(1e6);
  }
});

test('no text leaves its code span or its fence', async () => {
  const piece = fc.constantFrom('`', '```', '~~~', '\n', '\r', ' ', '|', '\\', '<b>', '\u2028', 'ZZ');
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
      const name = `${pieces.join('')}ZZ${pieces.join('')}`;
      const file = writeRecording([
        frame('client', { id: 1, method: 'tools/call', params: { name } }),
        { type: 'stderr', text: name },
        frame('server', name),
      ]);
      expect(outsideCode(await report('md', file))).not.toContain('ZZ');
    }),
    { seed: 2, numRuns: 25 },
  );
});

test('a mask makes no finding, and a finding that quotes the start of a secret does not give it away', async () => {
  const secret = `tulip${'-7'.repeat(200)}`;
  const file = writeRecording([
    frame('server', `using ${secret}`),
    frame('client', { id: 1, method: 'tools/call', params: { name: 'a', arguments: { password: secret } } }),
    frame('server', {
      id: 1,
      result: {
        content: [{ type: 'image', mimeType: 'text/plain', data: 'c2VjcmV0cw==' }],
        token: 'c2VjcmV0cw==',
      },
    }),
  ]);
  const rules = (markdown: string) => markdown.match(/^- \*\*\w+\*\* \[[\w-]+/gm);
  const [exact, masked] = [await report('md', file), await report('md', file, { redact: true })];
  expect(exact).toMatch(/record 1\): `.*tulip/);
  expect(masked).toContain('"data":"***"');
  expect(masked).not.toContain('tulip');
  expect(rules(masked)).toEqual(rules(exact));
});

test('a long session keeps its start and its end, and says how much is left out', async () => {
  const lines = Array.from({ length: 3100 }, (_, at) => ({ type: 'stderr' as const, text: `line ${at}` }));
  const page = await report('html', writeRecording(lines));
  expect([page.includes('line 0<'), page.includes('line 1550<'), page.includes('line 3099<')]).toEqual([
    true,
    false,
    true,
  ]);
  expect(page).toContain('Left out: 100 records.');
});

test.skipIf(process.platform === 'win32').each([
  [['call', 'echo', "message=it's $HOME `x` é"], "Echo: it's $HOME `x` é"],
  [['list', 'prompts'], '"prompts"'],
])('the command in a report of %j repeats the request', async (args, output) => {
  const [file, copy] = [tempFile('a.wirelens'), tempFile('a.md')];
  await runCli([...args, '--record', file, ...serverArgs(sdkStdio())]);
  await runCli(['export', file, '--format', 'md', '--redact', '-o', copy]);
  const [, command] = /```sh\n([^]*?)\n```/.exec(readFileSync(copy, 'utf8')) ?? [];
  const script = `wirelens() { "${process.execPath}" "${CLI_PATH}" "$@"; }\n${command}`;
  const { stdout } = await promisify(execFile)('sh', ['-c', script], {
    env: { ...process.env, WIRELENS_HOME: tempDir() },
  });
  expect(stdout).toContain(output);
});

test('a filter that is wrong, or for another format, is refused', async () => {
  const file = writeRecording([]);
  for (const args of [
    ['--format', 'md', '--filter', 'is:nothing'],
    ['--filter', 'is:error'],
  ])
    expect(await runCli(['export', file, ...args])).toMatchObject({ code: 2, stdout: '' });
});

test('a failed call leads the HTML with its message and stderr, and Markdown says what a stray record is', async () => {
  const file = writeRecording(TROUBLED_SESSION);
  const [failed] =
    /<section aria-label="Failed calls">.*?<\/section>/s.exec(await report('html', file)) ?? [];
  expect(failed).toMatch(
    /tools\/call refund.*No such order.*<code>warehouse \\u202eslow.*wirelens call refund/s,
  );
  expect(failed).not.toContain('search_orders');
  expect(await report('md', file)).toContain('**From the server, not JSON** (record 2)');
});

test('a server that dies at its start has its stderr quoted once, and a command that only connects', async () => {
  const file = tempFile('a.wirelens');
  await runCli([
    'list',
    'tools',
    '--record',
    file,
    '--',
    process.execPath,
    '-e',
    'console.error(6 * 7 + " apples")',
  ]);
  const markdown = await report('md', file);
  expect(markdown.match(/^42 apples$/gm)).toHaveLength(1);
  expect(markdown).toContain('```sh\nwirelens info');
});

test('a failed call is headed by its exception, and Markdown lists the failed calls first', async () => {
  const trace = 'Traceback (most recent call last):\n  File "a.py", line 1, in total\n    x()\nKeyError: 7';
  const call = (id: number, name: string) => frame('client', { id, method: 'tools/call', params: { name } });
  const file = writeRecording([
    call(1, 'fine'),
    frame('server', { id: 1, result: { content: [] } }),
    call(2, 'total'),
    { type: 'stderr', text: 'OSError: disk full' },
    frame('server', { id: 2, result: { isError: true, content: [{ type: 'text', text: trace }] } }),
  ]);
  expect(await report('md', file)).toContain(
    '## Failed calls\n\n- `tools/call total` (record 3): tool error, `KeyError: 7`, `OSError: disk full`\n\n',
  );
  expect(await report('md', file, { seq: 3 })).toMatch(
    /: tool error.*\n\n`KeyError: 7`\n\n`OSError: disk full`/,
  );
  expect(await report('html', file)).toMatch(/<p class="error"><code>KeyError: 7<.*Message.*Traceback/s);
});

test('a tool whose name is not safe to paste is repeated as a frame', async () => {
  const params = { name: 'a\u001b[2J\nb' };
  const file = writeRecording([frame('client', { id: 1, method: 'tools/call', params })]);
  expect(await report('md', file)).toContain(
    `wirelens send '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${JSON.stringify(params)}}'`,
  );
});
