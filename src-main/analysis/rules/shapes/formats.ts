// Strings and keys that have a syntax. Each kind of fault belongs to a rule of its own, so that it can be muted alone.
import { isObject } from '@shared/json/values';
import { quote } from '../rule';
import { anyObject, at, type Shape, string } from './shape';

const LABEL = String.raw`[a-z](?:[a-z\d-]*[a-z\d])?`;
const META_KEY = new RegExp(String.raw`^(${LABEL}(?:\.${LABEL})*/)?(?:[a-z\d](?:[\w.-]*[a-z\d])?)?$`, 'i');
const NOT_IN_URI = /[^\w.~:/?#[\]@!$&'()*+,;=%-]|%(?![\da-f]{2})/iu;

const matching =
  (rule: string, wanted: string, test: (text: string) => boolean): Shape =>
  (value, inspection) => {
    if (typeof value !== 'string') string(value, inspection);
    else if (!test(value)) inspection.fault(`is ${quote(value)}, but has to be ${wanted}`, false, rule);
  };

const hasScheme = (text: string): boolean => /^[a-z][a-z\d+.-]*:/i.test(text);
const withScheme = matching('invalid-uri', 'a URI, which begins with a scheme', hasScheme);

export const uri: Shape = (value, inspection) => {
  withScheme(value, inspection);
  const odd = typeof value === 'string' && hasScheme(value) && NOT_IN_URI.exec(value);
  // Most parsers encode such a character themselves.
  if (odd) inspection.fault(`has ${quote(odd[0])}, which a URI has to percent-encode`, true, 'invalid-uri');
};
export const url = matching('invalid-uri', 'a URL', (text) => URL.canParse(text));
export const fileUri = matching('invalid-uri', 'a file:// URI', (text) => /^file:\/\//i.test(text));
export const iconSource = matching('invalid-uri', 'an HTTP(S) or data: URI', (text) =>
  /^(https?|data):/i.test(text),
);
export const mimeType = matching('invalid-mime-type', 'a MIME type, such as "image/png"', (text) =>
  /^[\w!#$&^.+-]+\/[\w!#$&^.+*-]+\s*(;|$)/.test(text),
);

const isList = (member: RegExp) => (text: string) =>
  text.split(',').every((each) => member.test(each.trim()));
const TRACE_CONTEXT = new Map<string, Shape>([
  [
    'traceparent',
    matching('invalid-meta', 'a W3C traceparent', (text) =>
      /^(?!ff)[\da-f]{2}-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}(-|$)/.test(text),
    ),
  ],
  ['tracestate', matching('invalid-meta', 'a W3C tracestate', isList(/^([a-z\d][a-z\d_*/@-]*=[^=]+)?$/))],
  ['baggage', matching('invalid-meta', 'W3C baggage', isList(/^([\w!#$%&'*+.^`|~-]+\s*=.*)?$/))],
]);

/** Any `_meta`. Its keys got a syntax with 2025-06-18, and its trace context with 2026-07-28. */
export const meta: Shape = (value, inspection) => {
  if (!isObject(value)) return anyObject(value, inspection);
  if (inspection.protocolVersion < '2025-06-18') return;
  for (const key in value) {
    if (!META_KEY.test(key)) inspection.fault(`has the malformed key ${quote(key)}`, false, 'invalid-meta');
    const shape = inspection.protocolVersion >= '2026-07-28' && TRACE_CONTEXT.get(key);
    if (shape) at(key, shape, value[key], inspection);
  }
};

export const extensions: Shape = (value, inspection) => {
  if (!isObject(value)) return anyObject(value, inspection);
  for (const key in value) {
    if (!META_KEY.exec(key)?.[1])
      inspection.fault(
        `has ${quote(key)}, but an extension’s id has the form "com.example/name"`,
        false,
        'invalid-meta',
      );
    at(key, anyObject, value[key], inspection);
  }
};
