import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import type { LogRow } from '@shared/api/log';
import { filterHelp } from '@shared/filter/keys';
import { filterProblem } from '@shared/filter/parse';
import { formatBytes, formatDuration } from '@shared/format';
import { Findings } from '../../../analysis/rules/findings';
import { Matches } from '../../../analysis/log/matches';
import { discoverNoiseAt } from '../../../recording/store/discover-noise';
import { OpenedRecording } from '../../../recording/store/opened-recording';
import type { CliCommand } from '../command';
import { EXIT, UsageError } from '../errors';
import { type Piece, print, printJson, type Style, warn } from '../terminal';

interface LogOptions {
  filter?: string;
  follow?: boolean;
  json?: boolean;
}

const SOURCES: Record<LogRow['source'], [mark: string, style: Style]> = {
  client: ['→', 'blue'],
  server: ['←', 'magenta'],
  stderr: ['!', 'dim'],
  process: ['·', 'dim'],
  http: ['·', 'dim'],
  note: ['·', 'dim'],
  view: ['⇢', 'blue'],
  host: ['⇠', 'magenta'],
  app: ['·', 'dim'],
};
/** Records are printed in batches of about this size, since a write for each is slow. */
const BATCH_BYTES = 64 * 1024;
const TONES = { ok: 'green', warning: 'yellow', error: 'red' } as const;

export const command: CliCommand<LogOptions> = {
  define: (log) =>
    log
      .argument('<file>', 'a recording')
      .option('--filter <query>', 'print only the records that match')
      .option('--follow', 'go on printing as the file grows')
      .option('--json', 'print the records as they are stored')
      .addHelpText('after', `\n${filterHelp()}`),

  async run({ args: [file = ''], options }) {
    const problem = filterProblem(options.filter ?? '');
    if (problem) throw new UsageError(problem);
    const recording = await OpenedRecording.open(file);
    // Only `is:finding` needs the rules.
    const findings = /finding/i.test(options.filter ?? '') ? new Findings(recording) : undefined;
    await recording.load();
    await (options.follow ? findings?.settled() : findings?.finish());
    const stop = new AbortController();
    process.stdout.once('error', () => stop.abort());
    const printNew = printer(recording, options, stop.signal);
    await printNew();
    if (options.follow && !stop.signal.aborted) {
      process.once('SIGINT', () => stop.abort());
      await new Promise((resolve, reject) => {
        let printing = Promise.resolve();
        recording.follow(() => (printing = printing.then(printNew).catch(reject)));
        stop.signal.addEventListener('abort', resolve);
      });
    }
    await recording.close();
    return EXIT.done;
  },
};

/** Gives the function that prints what has not been printed yet. */
function printer(
  recording: OpenedRecording,
  { filter = '', follow, json }: LogOptions,
  stop: AbortSignal,
): () => Promise<void> {
  const matches = new Matches(recording, filter);
  const told = new Set<string>();

  return async () => {
    for (const batch of matches.batches(BATCH_BYTES)) {
      if (stop.aborted) break;
      if (json) printJson(batch.map(({ line }) => line()).join('\n'));
      else
        printRows(
          batch
            .map(({ row }) => row())
            .filter(({ seq }) => filter || discoverNoiseAt(recording, seq) !== 'further'),
        );
      await (process.stdout.writableNeedDrain
        ? once(process.stdout, 'drain').catch(() => {})
        : setImmediate());
    }
    for (const notice of recording.notices) {
      // The last line of a growing file is often half written.
      if (!told.has(notice) && !(follow && notice.includes('cut off'))) warn(`note: ${notice}`, 'yellow');
      told.add(notice);
    }
  };
}

function printRows(rows: LogRow[]): void {
  if (rows.length > 0) print(...rows.flatMap((row) => ['\n', ...lineOf(row)]).slice(1));
}

function lineOf(row: LogRow): Piece[] {
  const measures = [
    row.duration !== undefined && formatDuration(row.duration),
    row.size && formatBytes(row.size),
  ];
  const measured = measures.filter(Boolean).join(', ');
  return [
    [`${String(row.seq).padStart(5)} ${(row.t / 1000).toFixed(3).padStart(8)} `, 'dim'],
    SOURCES[row.source],
    [` ${row.title}`, row.problem ? TONES[row.problem] : 'bold'],
    row.summary && ` ${row.summary}`,
    [row.status ? `  [${row.status}]` : '', row.statusTone && TONES[row.statusTone]],
    [row.intercepted ? '  [intercepted]' : '', 'magenta'],
    [measured && `  ${measured}`, 'dim'],
    [row.note ? `  note: ${row.note}` : '', 'yellow'],
  ];
}
