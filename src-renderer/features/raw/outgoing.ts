// What the Raw tab's boxes mean for the wire.
import { clip } from '@shared/format';
import { compact } from '@shared/json/text';
import { tryParse } from '@shared/json/values';
import { isLineFramed, type TransportKind } from '@shared/transport-kind';

export interface Outgoing {
  text: string;
  isJson: boolean;
  /** What will happen that the user may not expect. */
  warning?: string;
}

/** Only valid JSON that has line breaks is ever changed, and only in the space between its tokens. */
export function outgoingFrame(typed: string, oneLine: boolean, transport: TransportKind): Outgoing {
  const isJson = tryParse(typed) !== undefined;
  const text = isJson && oneLine && /[\r\n]/.test(typed) ? compact(typed) : typed;
  const lines = isLineFramed(transport) ? text.split('\n').length : 1;
  const warnings = [
    !isJson && text !== '' && 'This is not JSON. It is sent as typed.',
    lines > 1 && `A line break ends a message here, so the server will read ${lines} messages.`,
  ];
  return { text, isJson, warning: warnings.filter(Boolean).join(' ') || undefined };
}

/** One `Name: value` a line. A name with no value is left out of the request, which null stands for. */
export function parseHeaders(text: string): Record<string, string | null> {
  const lines = text.split('\n').map((line) => line.trim());
  return Object.fromEntries(
    lines.filter(Boolean).map((line) => {
      const [, name, value] = /^([\w!#$%&'*+.^`|~-]+)\s*:(.*)$/.exec(line) ?? [];
      if (name === undefined) throw new Error(`"${clip(line, 60)}" is not a header. Write Name: value.`);
      return [name, value?.trim() || null];
    }),
  );
}
