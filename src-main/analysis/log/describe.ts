import { stripVTControlCharacters } from 'node:util';
// Says in a few words what a record that is no JSON-RPC message holds.
import type { LogRow } from '@shared/api/log';
import { asString, type JsonObject } from '@shared/json/values';
import { stepLabel } from '@shared/authorization-steps';
import { headerValue, type WireRecord } from '@shared/records';
import { textOf } from '../../recording/store/payload';

export type Description = Pick<LogRow, 'source' | 'title' | 'summary' | 'status' | 'statusTone' | 'problem'>;

type Of<Type> = Extract<WireRecord, { type: Type }>;

export function describeRecord(record: Exclude<WireRecord, Of<'frame'>>): Description {
  switch (record.type) {
    case 'stderr':
      return { source: 'stderr', title: 'stderr', summary: stripVTControlCharacters(textOf(record)) };
    case 'process-start':
      return {
        source: 'process',
        title: 'process started',
        summary: [record.command, record.args].flat().join(' '),
      };
    case 'process-exit':
      return describeExit(record);
    case 'http-request':
      return { source: 'http', title: `HTTP ${record.method}`, summary: record.url };
    case 'http-response':
      return describeResponse(record);
    case 'http-body':
      return { source: 'http', title: 'HTTP body', summary: textOf(record) };
    case 'sse':
      return {
        source: 'http',
        title: record.kind === 'stray' ? 'stray SSE line' : `SSE ${record.event ?? record.kind}`,
        summary: textOf(record) || (record.id === undefined ? '' : `id ${record.id}`),
        problem: record.kind === 'stray' ? 'warning' : undefined,
      };
    case 'http-end':
      return record.by === 'error'
        ? {
            source: 'http',
            title: 'HTTP failed',
            summary: record.message ?? '',
            status: record.code,
            statusTone: 'error',
            problem: 'error',
          }
        : { source: 'http', title: 'stream closed', summary: record.message ?? `by the ${record.by}` };
    case 'connection':
      return {
        source: 'note',
        title: record.event,
        summary: record.message,
        problem: record.event === 'failed' ? 'error' : undefined,
      };
    case 'intercept':
      return { source: 'note', title: `intercepted: ${record.action}`, summary: record.message };
    case 'oauth':
      return {
        source: 'note',
        title: `authorization: ${stepLabel(record.step).toLowerCase()}`,
        summary: record.message,
        problem: record.outcome === 'ok' ? undefined : record.outcome === 'failed' ? 'error' : 'warning',
      };
    default:
      return describeOther({ ...record });
  }
}

/** A type with no wording of its own shows its text, or else its fields. */
function describeOther({ seq: _seq, t: _t, type, ...fields }: JsonObject): Description {
  const listed = (): string =>
    Object.entries(fields)
      .map(([name, value]) => `${name}: ${asString(value) ?? JSON.stringify(value)}`)
      .join(', ');
  return {
    source: 'note',
    title: String(type),
    summary: asString(fields.message ?? fields.text) ?? listed(),
  };
}

function describeExit({ code, signal, requested }: Of<'process-exit'>): Description {
  const crashed = code !== 0 && !requested;
  return {
    source: 'process',
    title: 'process exited',
    summary: `${signal ? `on ${signal}` : `with code ${code}`}${requested ? ', as asked' : ''}`,
    status: signal ?? `exit ${code}`,
    statusTone: crashed ? 'error' : undefined,
    problem: crashed ? 'error' : undefined,
  };
}

function describeResponse({ status, statusText, headers }: Of<'http-response'>): Description {
  const redirects = status >= 300 && status < 400;
  const detail = redirects
    ? `to ${headerValue(headers, 'location') ?? 'nowhere'}`
    : (headerValue(headers, 'www-authenticate') ?? headerValue(headers, 'content-type'));
  return {
    source: 'http',
    title: `HTTP ${status} ${statusText ?? ''}`.trim(),
    summary: detail ?? '',
    status: String(status),
    statusTone: status >= 400 ? 'error' : redirects ? 'warning' : undefined,
  };
}
