// What each command makes of the recordings in tests/samples/flows. After a deliberate change, run it with -u.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { main } from '../../src-main/apps/cli/main';
import { ROOT } from '../support/paths';

const SAMPLES = join(ROOT, 'tests/samples/flows');

async function run(...args: string[]): Promise<{ code: number; text: string }> {
  let text = '';
  const streams = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockImplementation((chunk, ...rest: any[]) => {
      if (stream === process.stdout) text += chunk;
      rest.find((each) => typeof each === 'function')?.();
      return true;
    }),
  );
  const code = await main(args).finally(() => streams.forEach((spy) => spy.mockRestore()));
  return { code, text };
}

const seqsIn = (text: string) => text.match(/(?<=^\{"seq":)\d+/gm)?.join(' ') ?? 'none';

function harLines(text: string): string[] {
  return JSON.parse(text).log.entries.map(
    ({ request, response, time }: any) =>
      `${request.method} ${request.bodySize} B → ${response.status} ${response.content.size} B, ${time} ms`,
  );
}

function spanLines(text: string): string[] {
  const { spans } = JSON.parse(text).resourceSpans[0].scopeSpans[0];
  const attribute = (span: any, name: string) =>
    Object.values(span?.attributes.find(({ key }: any) => key === name)?.value ?? {})[0];
  return spans.map((span: any) => {
    const parent = attribute(
      spans.find(({ spanId }: any) => spanId === span.parentSpanId),
      'wirelens.seq',
    );
    const ms = Number(BigInt(span.endTimeUnixNano) - BigInt(span.startTimeUnixNano)) / 1e6;
    const error = span.status.code && `, ${attribute(span, 'error.type')}: ${span.status.message}`;
    return `#${attribute(span, 'wirelens.seq') ?? 0} in #${parent ?? 0} ${span.name}, ${ms} ms${error ?? ''}`;
  });
}

function checkLines(text: string): string[] {
  const { findings, latency } = JSON.parse(text);
  return [
    ...findings.map(({ seq, severity, rule, message }: any) => `#${seq} ${severity} ${rule}: ${message}`),
    ...latency.map(({ method, count, medianMs }: any) => `${method} ×${count}, ${medianMs.toFixed(1)} ms`),
  ];
}

test.each(readdirSync(SAMPLES))('log, check, export and replay --list read %s as pinned', async (name) => {
  const file = join(SAMPLES, name);
  const sections: string[] = [];
  const pin = async (args: string[], lines = (text: string) => [text.trimEnd()]) => {
    const { code, text } = await run(args[0], file, ...args.slice(1));
    sections.push([`$ ${args.join(' ')} (exit ${code})`, ...lines(text)].join('\n').replaceAll(file, name));
  };
  await pin(['log']);
  for (const filter of ['is:error', 'is:pending', 'duration:>90ms'])
    await pin(['log', '--json', '--filter', filter], (text) => [seqsIn(text)]);
  await pin(['check', '--json'], checkLines);
  if (name.includes('http')) await pin(['export', '--format', 'har'], harLines);
  await pin(['export', '--format', 'otlp'], spanLines);
  await pin(['replay', '--list']);
  await expect(`${sections.join('\n\n')}\n`).toMatchFileSnapshot(
    `snapshots/${name.replace('.wirelens', '.txt')}`,
  );
});
