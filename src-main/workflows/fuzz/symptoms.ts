// Whether a call that has ended shows a fault in its server.
import type { Finding } from '@shared/findings';
import { clip } from '@shared/format';
import type { FailureKind } from '@shared/fuzz';
import { asArray, asString, dig } from '@shared/json/values';
import { describeError } from '@shared/messages';
import { ERROR_CODES } from '@shared/protocol-versions';
import { outputSchemaRule } from '../../analysis/rules/checks/output-schema';
import type { Findings } from '../../analysis/rules/findings';
import type { Flow } from '../../recording/flows/flow';

export interface Symptom {
  kind: FailureKind;
  message: string;
  rule?: string;
}

const MAX_MESSAGE = 500;

/** The SDKs turn an exception into a result with `isError`. Runtimes word these; a tool's author does not. */
const RUNTIME_ERROR = new RegExp(
  [
    'Cannot (?:read|set) properties of (?:undefined|null)',
    'Cannot destructure property',
    'Cannot convert undefined or null to object',
    ' is not (?:a function|iterable)\\b',
    'Maximum call stack size exceeded',
    'Invalid (?:array|string) length',
    'Traceback \\(most recent call last\\)',
    "'NoneType' object",
    'list index out of range',
    'maximum recursion depth exceeded',
    'NullPointerException',
    'Object reference not set to an instance',
    'nil pointer dereference',
  ].join('|'),
);

/** The SDKs check `outputSchema` themselves, and send this in place of the result. */
const OUTPUT_REFUSED = /^(?:MCP error -32602: )?Output validation error/;

/** For a call after which the server is still there. */
export function symptomsOf(flow: Flow, findings: Findings): Symptom[] {
  const own = ownSymptom(flow);
  const found = findings
    .list()
    .filter(({ severity, side, lastSeq }) => severity === 'error' && side === 'server' && lastSeq >= flow.seq)
    .map((finding) => findingSymptom(finding, findings));
  // A call without a response breaks several rules, for one cause.
  if (own && !flow.responsePlace) return [own];
  return [...(own ? [own] : []), ...new Map(found.map((symptom) => [symptom.rule, symptom])).values()];
}

function findingSymptom({ rule, lastSeq, message }: Finding, findings: Findings): Symptom {
  // Repeats are folded into the first, whose message is about another call.
  const latest = findings.at(lastSeq).find((finding) => finding.rule === rule)?.message ?? message;
  return rule === outputSchemaRule.id
    ? { kind: 'output-mismatch', message: latest }
    : { kind: 'finding', rule, message: latest };
}

function ownSymptom(flow: Flow): Symptom | undefined {
  const { outcome, interruption, httpStatus = 0 } = flow;
  if (outcome === 'timeout') return { kind: 'timeout', message: interruption?.message ?? '' };
  if (outcome === 'lost') {
    // A status such as 413 refuses the arguments.
    if (httpStatus >= 400 && httpStatus < 500) return undefined;
    return { kind: httpStatus >= 500 ? 'internal-error' : 'crash', message: interruption?.message ?? '' };
  }
  if (outcome !== 'rpc-error' && outcome !== 'tool-error') return undefined;
  const value = flow.response?.value;
  const texts = [dig(value, 'message'), ...asArray(dig(value, 'content')).map((block) => dig(block, 'text'))];
  const text = clip(texts.flatMap((part) => asString(part) ?? []).join('\n'), MAX_MESSAGE);
  if (OUTPUT_REFUSED.test(text)) return { kind: 'output-mismatch', message: text };
  if (outcome === 'rpc-error' && (dig(value, 'code') === ERROR_CODES.internal || httpStatus >= 500))
    return { kind: 'internal-error', message: clip(describeError(value), MAX_MESSAGE) };
  return RUNTIME_ERROR.test(text) ? { kind: 'internal-error', message: text } : undefined;
}
