import { isUtf8 } from 'node:buffer';
import { clip, formatDuration, messageOf } from '@shared/format';
import type { HeldFrame } from '@shared/intercept/state';
import { Argument } from 'commander';
import { dial } from '../../../platform/control/dial';
import { type Endpoint, listEndpoints } from '../../../platform/control/endpoints';
import { LinkClosedError } from '../../../platform/control/link';
import type { ProxyApi } from '../../../proxy/control/procedures';
import type { CliCommand } from '../command';
import { EXIT, type ExitCode, UsageError } from '../errors';
import { argumentBytes } from '../input-file';
import { printTable } from '../table';
import { printJson, warn } from '../terminal';

interface HeldOptions {
  with?: string;
  json?: boolean;
}

type Held = HeldFrame & { text: string; recording: string | null };

export const command: CliCommand<HeldOptions> = {
  define: (held) =>
    held
      .addArgument(new Argument('[action]').choices(['resume', 'respond', 'drop']))
      .argument('[id]', 'as the list shows it')
      .option('--with <text|@file>', 'resume: the frame to pass on; respond: {"result":…} or {"error":…}')
      .option('--json', 'print JSON')
      .addHelpText(
        'after',
        '\nExample:\n  wirelens held\n  wirelens held resume 3fa9c1-12 --with @edited.json',
      ),

  async run({ args: [action, fullId], options }) {
    if (options.with !== undefined && action !== 'resume' && action !== 'respond')
      throw new UsageError('--with is for held resume and held respond.');
    if (action === undefined) return list(options.json);
    if (fullId === undefined) throw new UsageError(`Name the frame: wirelens held ${action} ID`);
    if (action === 'respond' && options.with === undefined)
      throw new UsageError('Give the response: --with \'{"result":…}\' or --with @file');
    const text = options.with === undefined ? undefined : await textOf(options.with);
    const [, name, id = ''] = /^(\w+)-(\d+)$/.exec(fullId) ?? [];
    const endpoint = listEndpoints('proxy').find((each) => each.name === name);
    const done = await withProxy(endpoint, async (proxy) => {
      if ((await proxy.heldText({ id })) === undefined) return false;
      if (action === 'resume') await proxy.resume({ id, text });
      else await (text === undefined ? proxy.drop({ id }) : proxy.respond({ id, text }));
      return true;
    }).catch((error: unknown) => Promise.reject(new UsageError(messageOf(error))));
    if (!done)
      warn(`error: No frame is held as ${fullId}. It may have been resumed, dropped or cancelled.`, 'red');
    return done ? EXIT.done : EXIT.no;
  },
};

async function textOf(argument: string): Promise<string> {
  const bytes = await argumentBytes(argument);
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new UsageError(`${argument} is not UTF-8 text. Save it as UTF-8.`);
  return new TextDecoder().decode(bytes);
}

/** Undefined where that tap or mock has ended. */
async function withProxy<Result>(
  endpoint: Endpoint | undefined,
  work: (proxy: ProxyApi) => Promise<Result>,
): Promise<Result | undefined> {
  const link = endpoint && (await dial<ProxyApi>(endpoint));
  try {
    return link && (await work(link.remote));
  } catch (error) {
    if (error instanceof LinkClosedError) return undefined;
    throw error;
  } finally {
    link?.close();
  }
}

async function heldBy(endpoint: Endpoint): Promise<Held[]> {
  const frames = await withProxy(endpoint, async (proxy) => {
    const { held, recording = null } = await proxy.state({});
    const texts = await Promise.all(held.map(({ id }) => proxy.heldText({ id })));
    return held.flatMap((frame, at) => {
      const text = texts[at];
      return text === undefined ? [] : { ...frame, id: `${endpoint.name}-${frame.id}`, text, recording };
    });
  });
  return frames ?? [];
}

async function list(json = false): Promise<ExitCode> {
  const outcomes = await Promise.allSettled(listEndpoints('proxy').map(heldBy));
  const held = outcomes
    .flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []))
    .toSorted((a, b) => a.since.localeCompare(b.since));
  const unreached = outcomes.filter((outcome) => outcome.status === 'rejected');
  for (const { reason } of unreached) warn(`error: A tap or mock was not asked: ${messageOf(reason)}`, 'red');
  if (json) printJson(JSON.stringify({ held }));
  else if (held.length === 0 && unreached.length === 0) warn('No frame is held.');
  else
    printTable(
      held.map(({ id, side, method, name, since, text }) => [
        id,
        side === 'client' ? 'request' : 'response',
        `${method} ${name}`,
        formatDuration(Date.now() - Date.parse(since)),
        [clip(text, 100), 'dim'],
      ]),
    );
  return unreached.length > 0 ? EXIT.connection : EXIT.done;
}
