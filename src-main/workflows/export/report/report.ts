// What both report formats say. All of it is read from a copy of the export's source, so that no summary or
// finding can quote a secret, or the start of one, that redaction has masked.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { targetOf } from '@shared/describe-server';
import { clip, plural } from '@shared/format';
import { asString, type JsonObject } from '@shared/json/values';
import type { Failure } from '@shared/records';
import { TRANSPORT_LABELS } from '@shared/transport-kind';
import { version } from '../../../../package.json';
import { Matches } from '../../../analysis/log/matches';
import { Findings } from '../../../analysis/rules/findings';
import type { Flow } from '../../../recording/flows/flow';
import { flowOf, flows } from '../../../recording/flows/flows';
import { connectionState } from '../../../recording/flows/peer';
import { OpenedRecording } from '../../../recording/store/opened-recording';
import type { Recording } from '../../../recording/store/recording';
import { writeOutput } from '../output-file';
import { recordingLines, type Source } from '../source';
import { recordsOf } from './call';
import { type ReportedFinding, reportedFindings } from './findings';

export interface ReportOptions {
  /** Those of the recording itself. */
  findings: Findings;
  filter?: string;
  /** Report only this record, with the call that it is part of. */
  seq?: number;
}

export interface Report {
  recording: Recording;
  title: string;
  facts: [label: string, value: string][];
  failure?: Failure;
  findings: ReportedFinding[];
  calls: Flow[];
  /** The records that were asked for, in order. Undefined for all. */
  chosen?: number[];
  /** What the reader should know of how the report was made. */
  notes: string[];
}

export const MADE_BY = `Wirelens ${version}`;

/** The report can be read until `write` returns. */
export async function withReport(
  source: Source,
  options: ReportOptions,
  write: (report: Report) => string,
): Promise<string> {
  const directory = await mkdtemp(join(tmpdir(), 'wirelens-report-'));
  let copy: OpenedRecording | undefined;
  try {
    const path = join(directory, 'copy.wirelens');
    await writeOutput(path, recordingLines(source), source.recording.path);
    copy = await OpenedRecording.open(path);
    const findings = new Findings(copy);
    await copy.load();
    await findings.finish();
    return write(reportOn(findings, source, options));
  } finally {
    await copy?.close();
    await rm(directory, { recursive: true, force: true });
  }
}

function chosenIn({ recording, until }: Source, { filter, seq }: ReportOptions): number[] | undefined {
  if (seq !== undefined) return [seq];
  if (!filter?.trim()) return undefined;
  const matches = [...new Matches(recording, filter).batches(Infinity)].flat();
  return matches.map((match) => match.seq).filter((each) => each <= until);
}

function reportOn(ofCopy: Findings, source: Source, options: ReportOptions): Report {
  const { recording } = ofCopy;
  const { header, annotations } = recording;
  const { peer, transport, failure } = connectionState(recording);
  const chosen = chosenIn(source, options);
  const chosenCalls = chosen?.flatMap((seq) => flowOf(recording, seq) ?? []) ?? [];
  const calls = chosen
    ? [...new Map(chosenCalls.map((call) => [call.seq, call])).values()].toSorted((a, b) => a.seq - b.seq)
    : [...flows(recording)];
  const scope = chosen && {
    records: new Set([...chosen, ...calls.flatMap(recordsOf)]),
    tools: new Set(calls.filter(({ method }) => method === 'tools/call').map(({ name }) => name)),
  };
  const { findings, elsewhere } = reportedFindings(options.findings, ofCopy, scope);
  const { muted, fault } = options.findings;
  const facts: [string, string | undefined][] = [
    ['Server', named(peer?.serverInfo)],
    ['Client', named(peer?.clientInfo)],
    ['Protocol version', peer?.protocolVersion],
    ['Transport', TRANSPORT_LABELS[transport]],
    [header.server.url ? 'URL' : 'Command', targetOf(header.server)],
    ['Recorded', header.started],
  ];
  const notes = [
    header.redacted
      ? 'Redacted: secrets that were found are ***, and local paths may be shortened. A secret in free text can be missed.'
      : 'Not redacted: payloads and stderr may hold secrets.',
    // The filter's text may be the very secret that was searched for.
    options.seq === undefined &&
      chosen &&
      `A filter chose ${chosen.length} of ${plural(recording.count, 'record')}.`,
    elsewhere > 0 && `Left out: ${plural(elsewhere, 'finding')} about other records.`,
    muted.size > 0 && `Muted, and so left out: ${[...muted].join(', ')}.`,
    fault && 'A rule failed on this recording, so findings may be missing.',
    source.recording.notices.length > 0 && 'Part of the recording could not be read or written.',
  ];
  return {
    recording,
    title: clip(annotations.name ?? asString(peer?.serverInfo?.name) ?? header.server.name, 100),
    facts: facts.flatMap(([label, value]) => (value ? [[label, clip(value, 1000)]] : [])),
    failure,
    findings,
    calls,
    chosen,
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

function named(info?: JsonObject): string {
  return [info?.name, info?.version].flatMap((part) => asString(part) ?? []).join(' ');
}
