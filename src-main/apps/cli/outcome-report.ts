// The end of a call, a read or a prompt, for a program or for a person.
import { formatBytes } from '@shared/format';
import { sameJson } from '@shared/json/compare';
import { indent, textAt } from '@shared/json/text';
import { asArray, asString, dig, isObject, tryParse } from '@shared/json/values';
import { describeError } from '@shared/messages';
import { isFailure } from '../../connect/client/outcome';
import { EXIT, type ExitCode } from './errors';
import type { CallOutcome } from './operation-procedures';
import { print, printJson, warn } from './terminal';

export function reportOutcome(outcome: CallOutcome, json = false): ExitCode {
  const { text } = outcome;
  if (json) printJson(outcome.field === 'error' ? `{"error":${text}}` : text);
  else if (outcome.field === 'error') reportError(outcome.value, text);
  else reportResult(outcome.value, text);
  return isFailure(outcome) || !isObject(outcome.value) ? EXIT.no : EXIT.done;
}

function reportError(error: unknown, text: string): void {
  warn(`error: ${describeError(error)}`, 'red');
  const data = textAt(text, ['data']);
  if (data !== undefined) warn(indent(data), 'dim');
}

function reportResult(result: unknown, text: string): void {
  const content = asArray(dig(result, 'content'));
  const blocks = [
    ...content.map(describeContent),
    ...asArray(dig(result, 'contents')).map(describeResource),
    ...asArray(dig(result, 'messages')).map(describeMessage),
  ];
  if (dig(result, 'isError') === true) warn('The tool reported an error.', 'red');
  // What has no plain form is shown whole, so that nothing is hidden.
  if (blocks.includes(undefined)) return print(indent(text));
  for (const block of blocks) print(block ?? '');
  const structured = textAt(text, ['structuredContent']);
  const repeatsIt = (block = ''): boolean => tryParse(block) !== undefined && sameJson(block, structured);
  if (structured !== undefined && !blocks.some(repeatsIt)) print(indent(structured));
  else if (blocks.length === 0) print(indent(text));
}

function describeContent(block: unknown): string | undefined {
  const field = (name: string): string | undefined => asString(dig(block, name));
  const type = field('type');
  if (type === 'text') return field('text');
  if (type === 'resource') return describeResource(dig(block, 'resource'));
  if (type === 'resource_link') return `[link ${field('uri')}]`;
  return type === 'image' || type === 'audio'
    ? describeBytes(field('data'), field('mimeType') ?? type)
    : undefined;
}

function describeResource(resource: unknown): string | undefined {
  const field = (name: string): string | undefined => asString(dig(resource, name));
  return field('text') ?? describeBytes(field('blob'), field('mimeType') ?? 'blob');
}

function describeMessage(message: unknown): string | undefined {
  const content = describeContent(dig(message, 'content'));
  return content === undefined ? undefined : `${asString(dig(message, 'role'))}: ${content}`;
}

function describeBytes(base64: string | undefined, kind: string): string | undefined {
  if (base64 === undefined) return undefined;
  return `[${kind}, ${formatBytes(Buffer.byteLength(base64, 'base64'))}; --json has the data]`;
}
