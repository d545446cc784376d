import { once } from 'node:events';
import { EXPORT_FORMATS, type ExportFormat, type RedactionPreview } from '@shared/api/export';
import { filterProblem } from '@shared/filter/parse';
import { messageOf, plural } from '@shared/format';
import { visible } from '@shared/visible';
import { Option } from 'commander';
import { Findings } from '../../../analysis/rules/findings';
import { ExportError } from '../../../workflows/export/export-error';
import { FORMATS } from '../../../workflows/export-formats';
import { knownSecrets } from '../../../workflows/export/known-secrets';
import { writeOutput } from '../../../workflows/export/output-file';
import { previewRedaction, redacted, type RedactionRules } from '../../../workflows/export/redaction';
import { type Source, sourceOf } from '../../../workflows/export/source';
import { isSameFile } from '../../../platform/same-file';
import { OpenedRecording } from '../../../recording/store/opened-recording';
import { readSettings } from '../../../platform/settings/settings';
import type { CliCommand } from '../command';
import { EXIT, type ExitCode, UsageError } from '../errors';
import { collect, pairs } from '../server-options';
import { printTable } from '../table';
import { print, printJson, warn } from '../terminal';

interface ExportOptions {
  format?: ExportFormat;
  filter?: string;
  output?: string;
  redact?: boolean;
  pattern?: string[];
  keepPaths?: boolean;
  preview?: boolean;
  json?: boolean;
  collector?: string;
  header?: string[];
  resource?: string[];
}

const REASONS = { known: 'known secret', key: 'key', shape: 'looks like', pattern: 'pattern' };

export const command: CliCommand<ExportOptions> = {
  define: (exporting) =>
    exporting
      .argument('<file>', 'a recording')
      .addOption(new Option('--format <format>', 'what to write (default: wirelens)').choices(EXPORT_FORMATS))
      .option('--filter <query>', 'md, html: report only what matches, as in wirelens log')
      .option('-o, --output <file>', 'write here, not to stdout')
      .option('--redact', 'mask known secrets, secret-looking keys and token shapes')
      .option('--pattern <regex>', 'redact, and mask what this matches too; repeatable', collect)
      .option('--keep-paths', 'with --redact, leave the home and working directories as they are')
      .addOption(
        new Option('--preview', 'list what --redact would mask, and write nothing').conflicts([
          'output',
          'collector',
        ]),
      )
      .option('--json', 'print the preview as JSON')
      .addOption(new Option('--collector <url>', 'send OTLP to this collector').conflicts('output'))
      .option('-H, --header <"Name: value">', 'add an HTTP header for the collector', collect)
      .option('--resource <KEY=VALUE>', 'add an OTLP resource attribute, such as host.name=build-3', collect),

  async run({ args: [file = ''], options }) {
    const format = options.format ?? (options.collector === undefined ? 'wirelens' : 'otlp');
    if (format !== 'otlp' && (options.collector ?? options.resource))
      throw new UsageError('--collector and --resource are for --format otlp.');
    if (options.header && !options.collector) throw new UsageError('--header is for --collector.');
    const isReport = format === 'md' || format === 'html';
    if (options.filter !== undefined && !isReport)
      throw new UsageError('--filter is for --format md and html.');
    const problem = filterProblem(options.filter ?? '');
    if (problem) throw new UsageError(problem);
    const recording = await OpenedRecording.open(file);
    try {
      const findings = isReport ? new Findings(recording) : undefined;
      await recording.load();
      await findings?.finish();
      for (const notice of recording.notices) warn(`note: ${notice}`, 'yellow');
      return await exportTo(sourceOf(recording), file, { ...options, format, findings });
    } catch (error) {
      throw error instanceof ExportError ? new UsageError(error.message) : error;
    } finally {
      await recording.close();
    }
  },
};

async function rulesFor(
  { header }: Source,
  { pattern = [], keepPaths }: ExportOptions,
): Promise<RedactionRules> {
  try {
    const { redactPatterns } = await readSettings();
    return {
      patterns: [...redactPatterns, ...pattern],
      keep: [],
      keepPaths,
      known: await knownSecrets(header.server),
    };
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

async function exportTo(
  exact: Source,
  input: string,
  options: ExportOptions & { format: ExportFormat; findings?: Findings },
): Promise<ExitCode> {
  const resource = pairs(options.resource ?? [], '=', '--resource takes KEY=VALUE');
  if (options.preview) {
    printPreview(await previewRedaction(exact, await rulesFor(exact, options)), options.json);
    return EXIT.done;
  }
  const redacts = options.redact ?? options.pattern;
  const isTest = options.format === 'test';
  const rules = redacts || isTest ? await rulesFor(exact, options) : undefined;
  const source = rules && !isTest ? await redacted(exact, rules) : exact;
  if (options.collector !== undefined) {
    const { CollectorRefusal, sendToCollector } = await import('../../../workflows/export/collector');
    const headers = pairs(options.header ?? [], ':', '--header takes "Name: value"');
    try {
      warn(
        `Sent ${plural(await sendToCollector(source, { url: options.collector, headers, resource }), 'span')}.`,
      );
    } catch (error) {
      if (!(error instanceof CollectorRefusal)) throw error;
      warn(`error: ${error.message}`, 'red');
      return EXIT.no;
    }
    return EXIT.done;
  }
  const file = options.output === '-' ? undefined : options.output;
  const chunks = FORMATS[options.format].write(source, {
    resource,
    filter: options.filter,
    findings: options.findings,
    rules,
    file,
  });
  if (file !== undefined) await writeOutput(file, chunks, input);
  else await writeToStdout(chunks, input);
  if (!rules && options.format !== 'otlp')
    warn('note: The payloads are exact and may hold secrets. --redact masks them.', 'dim');
  return EXIT.done;
}

async function writeToStdout(chunks: AsyncIterable<string>, input: string): Promise<void> {
  const { stdout } = process;
  if (isSameFile(input, stdout.fd))
    throw new UsageError('The output goes to the recording itself. Choose another file.');
  let failure: NodeJS.ErrnoException | undefined;
  stdout.once('error', (error) => (failure = error));
  for await (const chunk of chunks) {
    if (!stdout.write(stdout.isTTY ? visible(chunk, '\n') : chunk) && !failure)
      await once(stdout, 'drain').catch(() => {});
    // terminal.ts reports it, and sets the exit code.
    if (failure) return;
  }
}

function printPreview({ masked, places, notices }: RedactionPreview, json?: boolean): void {
  for (const notice of notices) warn(`note: ${notice}`, 'yellow');
  if (json) return printJson(JSON.stringify({ masked: masked.map(({ id: _, ...shown }) => shown), places }));
  printTable(
    masked.map(({ reason, label, hint, count, seq }) => [
      [`${REASONS[reason]} ${label}`, 'bold'],
      hint,
      plural(count, 'place'),
      [seq ? `first in record ${seq}` : '', 'dim'],
    ]),
  );
  print(places === 0 ? 'Nothing would be masked.' : `${plural(places, 'place')} would be masked.`);
}
