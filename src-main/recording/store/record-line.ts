// Checks one line of a recording. Files are untrusted, and a million lines must still be quick.
import { asString, dig, isObject, type JsonObject, tryParse } from '@shared/json/values';
import {
  FORMAT_NAME,
  FORMAT_VERSION,
  type RecordedServer,
  type RecordingHeader,
  type WireRecord,
} from '@shared/records';
import { TRANSPORT_LABELS } from '@shared/transport-kind';

/** A file that cannot be read as a recording, or written as one. */
export class RecordingError extends Error {}

/** Some 300 years. Past it, a time would not fit a date. */
const LONGEST_MS = 1e13;

const isText = (value: unknown): boolean => typeof value === 'string';
const isNumber = (value: unknown): boolean => typeof value === 'number';
const isTextList = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isTextMap = (value: unknown): boolean => isObject(value) && Object.values(value).every(isText);
const isHeaderList = (value: unknown): boolean =>
  Array.isArray(value) && value.every((pair) => isTextList(pair) && pair.length === 2);
const hasPayload = (record: JsonObject): boolean => isText(record.text) || isText(record.base64);
const optional = (value: unknown, check: (value: unknown) => boolean): boolean =>
  value === undefined || check(value);
const isTransport = (value: unknown): boolean =>
  isText(value) && Object.hasOwn(TRANSPORT_LABELS, String(value));
const isFailure = (value: unknown): boolean =>
  isText(dig(value, 'message')) &&
  optional(dig(value, 'evidence'), isTextList) &&
  optional(dig(value, 'advice'), isText);

const SHAPES = new Map<unknown, (record: JsonObject) => boolean>([
  ['frame', (record) => (record.from === 'client' || record.from === 'server') && hasPayload(record)],
  ['stderr', hasPayload],
  [
    'process-start',
    (record) =>
      [record.command, record.resolved, record.cwd].every(isText) &&
      isTextList(record.args) &&
      isTextMap(record.env),
  ],
  ['http-request', (record) => isText(record.method) && isText(record.url) && isHeaderList(record.headers)],
  ['http-response', (record) => isNumber(record.status) && isHeaderList(record.headers)],
  ['http-body', hasPayload],
  [
    'intercept',
    (record) =>
      isNumber(record.frame) &&
      [record.action, record.message].every(isText) &&
      optional(record.rule, isText) &&
      optional(record.to, (to) => (to === 'client' || to === 'server') && hasPayload(record)),
  ],
  [
    'app-message',
    (record) =>
      isNumber(record.view) && (record.from === 'view' || record.from === 'host') && isText(record.text),
  ],
  [
    'app-event',
    (record) =>
      [record.event, record.message].every(isText) &&
      isNumber(record.event === 'opened' ? record.call : record.view) &&
      (record.event !== 'forwarded' || isNumber(record.frame)),
  ],
  [
    'oauth',
    (record) =>
      [record.step, record.outcome, record.message].every(isText) &&
      optional(record.expected, isText) &&
      optional(record.details, isTextMap) &&
      optional(record.requests, (list) => Array.isArray(list) && list.every(isNumber)) &&
      optional(record.token, (token) => isObject(token) && isTextMap({ ...token, refreshable: '' })),
  ],
  [
    'connection',
    (record) =>
      isText(record.event) &&
      isText(record.message) &&
      optional(record.transport, isTransport) &&
      (record.event !== 'failed' || isFailure(record.failure)),
  ],
]);

/** A frame with no further fields, as the writer spells it, up to its text. */
const PLAIN_FRAME =
  /^\{"seq":([1-9]\d{0,8}),"t":((?:0|[1-9]\d*)(?:\.\d+)?),"type":"frame","from":"(client|server)","text":/;

/** Most lines are such frames, and parsing their text alone takes half the time. */
function parsePlainFrame(line: string): WireRecord | undefined {
  const start = line.endsWith('"}') ? PLAIN_FRAME.exec(line) : null;
  const text = start && tryParse(line.slice(start[0].length, -1));
  if (!start || typeof text !== 'string') return undefined;
  const from = start[3] === 'client' ? 'client' : 'server';
  return { seq: Number(start[1]), t: Number(start[2]), type: 'frame', from, text };
}

/** Undefined for a damaged line. A record of a type that this version does not know comes through as it is. */
export function parseRecord(line: string): WireRecord | undefined {
  const plain = parsePlainFrame(line);
  if (plain) return plain;
  const record = tryParse(line);
  if (!isObject(record) || !isText(record.type) || !isNumber(record.t)) return undefined;
  const wellFormed =
    Number.isInteger(record.seq) &&
    Number(record.seq) < 2 ** 32 &&
    Math.abs(Number(record.t)) < LONGEST_MS &&
    optional(record.text, isText) &&
    optional(record.base64, isText) &&
    (SHAPES.get(record.type)?.(record) ?? true);
  return wellFormed ? (record as unknown as WireRecord) : undefined;
}

export function parseHeader(line: string, path: string): RecordingHeader {
  const header = tryParse(line.trim());
  if (dig(header, 'format') !== FORMAT_NAME || !isObject(header))
    throw new RecordingError(`${path} ${whyForeign(line)}`);
  const { version } = header;
  if (typeof version !== 'number' || !Number.isInteger(version) || version < 1) {
    throw new RecordingError(`${path} has no format version on line 1: "version" has to be a whole number.`);
  }
  if (version > FORMAT_VERSION) {
    throw new RecordingError(
      `${path} is in format version ${version}, and this Wirelens reads up to version ${FORMAT_VERSION}. Update Wirelens to open it.`,
    );
  }
  const started = asString(header.started) ?? '';
  return {
    ...header,
    format: FORMAT_NAME,
    version,
    started: Number.isNaN(Date.parse(started)) ? new Date(0).toISOString() : started,
    source: asString(header.source) ?? 'client',
    server: readServer(header.server),
  };
}

function readServer(value: unknown): RecordedServer {
  const server = isObject(value) ? { ...value } : {};
  const checks = {
    name: isText,
    command: isText,
    url: isText,
    cwd: isText,
    transportModule: isText,
    args: isTextList,
    env: isTextMap,
    headers: isTextMap,
    transport: isTransport,
  };
  for (const [field, check] of Object.entries(checks)) if (!check(server[field])) delete server[field];
  return { name: 'unnamed', transport: server.url ? 'http' : 'stdio', ...server };
}

function whyForeign(line: string): string {
  if (line.startsWith('\uFFFD\uFFFD') && line.includes('\0'))
    return 'is saved as UTF-16. A recording is UTF-8: save it in that encoding.';
  if (line.startsWith('{"seq":')) return 'has lost its header: line 1 is a record.';
  if (line.includes(`"${FORMAT_NAME}"`) || (line.length > 1 && `{"format":"${FORMAT_NAME}"`.startsWith(line)))
    return 'has a header that is damaged or cut off, on line 1.';
  if (/^\s*[{[]\s*$/.test(line))
    return 'is indented JSON, and a recording has one record on each line, starting with its header.';
  return `is not a Wirelens recording: line 1 should start with {"format":"${FORMAT_NAME}".`;
}
