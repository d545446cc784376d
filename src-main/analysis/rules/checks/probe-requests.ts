// One rule for each kind of request that `check` sends to see how the server takes it.
import { asArray, dig, isObject } from '@shared/json/values';
import { ERROR_CODES, isModern, isProtocolVersion } from '@shared/protocol-versions';
import { type Rule, specPage } from '../rule';
import { type Expectation, type ProbeRequest, refusal, watchProbes } from './refusals';

export const PROBE = {
  origin: 'https://wirelens-check.invalid',
  method: 'wirelens/no-such-method',
  resource: 'wirelens-check://no-such-resource',
  version: '2999-01-01',
  exitWaitMs: 3000,
} as const;

const STREAMABLE = specPage('basic/transports/streamable-http');
const { headerMismatch, invalidParams, methodNotFound, unsupportedVersion } = ERROR_CODES;

const mild = (expectation: Expectation): Expectation => ({ ...expectation, severity: () => 'warning' });

const wrongHeader = (subject: string): ProbeRequest => ({
  subject,
  expects: () => refusal({ status: 400, code: headerMismatch }),
});

function unsupportedVersionError(overHttp: boolean): Expectation {
  const { wanted, isMet } = refusal({ status: overHttp && 400, code: unsupportedVersion });
  return {
    wanted: `${wanted}, with the server’s versions in data.supported`,
    isMet: (response) => isMet(response) && asArray(dig(response.error, 'data', 'supported')).length > 0,
  };
}

/** The header both differs from the body and names no supported version, so either code is right. */
const versionHeaderError: Expectation = {
  wanted: `HTTP 400 and the error ${headerMismatch} or ${unsupportedVersion}`,
  isMet: (response) =>
    [headerMismatch, unsupportedVersion].some((code) => refusal({ status: 400, code }).isMet(response)),
};

const counterOffer: Expectation = {
  wanted: 'a result with a protocol version that the server supports',
  isMet({ result, error }) {
    const version = dig(result, 'protocolVersion');
    // The specification's own example refuses with -32602.
    return (isProtocolVersion(version) && !isModern(version)) || dig(error, 'code') === invalidParams;
  },
  severity: ({ result }) => (dig(result, 'protocolVersion') === PROBE.version ? undefined : 'warning'),
};

const emptyResult: Expectation = {
  wanted: 'an empty result',
  isMet: ({ result }) => isObject(result) && Object.keys(result).every((key) => key === '_meta'),
};

export const probeRequestRules: Rule[] = [
  {
    id: 'origin-not-checked',
    severity: 'error',
    title: 'A foreign Origin is not refused with 403',
    why: 'Through DNS rebinding, a page that the user visits can reach a server on their machine or network and call its tools.',
    fix: 'Send 403 for a request whose Origin header is not on your list. Requests without the header may pass.',
    spec: STREAMABLE,
    seesProbes: true,
    watch: watchProbes({
      origin: {
        subject: `A request with the foreign Origin ${PROBE.origin}`,
        expects: ({ protocolVersion = '' }) => ({
          ...refusal({ status: 403 }),
          // Earlier versions ask for a refusal, and name no status.
          severity: ({ status = 0 }) =>
            status >= 400 && protocolVersion < '2025-11-25' ? 'info' : undefined,
        }),
      },
    }),
  },
  {
    id: 'unknown-method-accepted',
    severity: 'error',
    title: 'An unknown method is not refused with -32601',
    why: 'Hosts try newer methods and rely on that error to fall back. A result or another code misleads them, and silence or a crash stalls them.',
    fix: 'Send the error -32601 for any method that the server lacks. From 2026-07-28, send it with HTTP 404.',
    spec: specPage('basic#error-codes'),
    seesProbes: true,
    watch: watchProbes({
      'unknown-method': {
        subject: `The made-up method ${PROBE.method}`,
        expects: ({ claim }, overHttp) => ({
          ...refusal({ status: overHttp && claim !== undefined && 404, code: methodNotFound }),
          // Only 2026-07-28 makes the code a MUST.
          severity: ({ result }) => (claim || result !== undefined ? undefined : 'warning'),
        }),
      },
    }),
  },
  {
    id: 'unknown-version-accepted',
    severity: 'error',
    title: 'An unknown protocol version is not turned down as specified',
    why: 'A newer host takes the server at its word and uses features that it does not have, or never learns which version would work.',
    fix: 'Respond to initialize with a version that the server supports. From 2026-07-28, send HTTP 400 and the error -32022 with data.supported.',
    spec: specPage('basic/versioning'),
    seesProbes: true,
    watch: watchProbes({
      'unknown-version': {
        subject: `A request for the made-up protocol version ${PROBE.version}`,
        expects: ({ claim }, overHttp) => (claim ? unsupportedVersionError(overHttp) : counterOffer),
      },
    }),
  },
  {
    id: 'wrong-header-accepted',
    severity: 'error',
    title: 'A wrong MCP header is not refused with 400',
    why: 'Gateways route and authorize by these headers. A server that acts on a body which says something else lets a request past them.',
    fix: 'Send HTTP 400 for an unsupported MCP-Protocol-Version. From 2026-07-28, also send it, with the error -32020, for a header that is missing or differs from the body.',
    spec: STREAMABLE,
    seesProbes: true,
    watch: watchProbes({
      'wrong-method-header': wrongHeader('A request whose Mcp-Method header differs from its body'),
      'missing-method-header': wrongHeader('A request without the Mcp-Method header'),
      'wrong-version-header': {
        subject: `A request with the header MCP-Protocol-Version: ${PROBE.version}`,
        expects: ({ claim }) => (claim ? versionHeaderError : refusal({ status: 400 })),
      },
    }),
  },
  {
    id: 'missing-meta-accepted',
    severity: 'error',
    title: 'A request without client capabilities is not refused with -32602',
    why: 'From 2026-07-28 nothing carries over between requests, so the server can only be guessing what the client supports.',
    fix: 'Send the error -32602, with HTTP 400, for a request whose _meta lacks a required field.',
    spec: specPage('basic#_meta'),
    seesProbes: true,
    watch: watchProbes({
      'missing-meta': {
        subject: 'A request without clientCapabilities in its _meta',
        expects: (_call, overHttp) => refusal({ status: overHttp && 400, code: invalidParams }),
      },
    }),
  },
  {
    id: 'unknown-resource-accepted',
    severity: 'error',
    title: 'A resource that does not exist is not refused as specified',
    why: 'A host cannot tell a missing resource from an empty one, or from a failure of the server.',
    fix: 'Send the error -32602 (-32002 before 2026-07-28), and never an empty contents array.',
    spec: specPage('server/resources#error-handling'),
    seesProbes: true,
    watch: watchProbes({
      'unknown-resource': {
        subject: `resources/read of the made-up URI ${PROBE.resource}`,
        expects: ({ claim }) =>
          claim
            ? refusal({ code: invalidParams })
            : mild({
                wanted: `the error -32002 or ${invalidParams}`,
                isMet: ({ error }) => [-32002, invalidParams].includes(Number(dig(error, 'code'))),
              }),
      },
    }),
  },
  {
    id: 'ended-session-accepted',
    severity: 'error',
    title: 'An ended session is not refused with 404',
    why: '404 is what tells a host to initialize again. With any other status it stays stuck after the server restarts or the session expires.',
    fix: 'Send HTTP 404 for any Mcp-Session-Id that the server does not know.',
    spec: specPage('basic/transports#session-management', '2025-11-25'),
    seesProbes: true,
    watch: watchProbes({
      'ended-session': {
        subject: 'A request in a session that the server had agreed to DELETE',
        expects: () => ({
          ...refusal({ status: 404 }),
          // The official example server sends 400.
          severity: ({ status = 0 }) => (status >= 400 ? 'warning' : undefined),
        }),
      },
    }),
  },
  {
    id: 'ping-failed',
    severity: 'error',
    title: 'A ping that gets no empty result',
    why: 'Hosts ping to see whether the connection is alive, and may drop one that fails.',
    fix: 'Respond to ping with the result {}.',
    spec: specPage('basic/utilities/ping', '2025-11-25'),
    seesProbes: true,
    watch: watchProbes({ ping: { subject: 'A ping', expects: () => emptyResult } }),
  },
  {
    id: 'batch-refused',
    severity: 'warning',
    title: 'A batch is refused under 2025-03-26',
    why: 'That version, and no other, requires a server to accept batches. Few hosts send one.',
    fix: 'Accept an array of messages, or support a later protocol version.',
    spec: specPage('basic#batching', '2025-03-26'),
    seesProbes: true,
    watch: watchProbes({
      batch: {
        subject: 'A ping in a batch',
        expects: () => ({ wanted: 'a result', isMet: ({ result }) => result !== undefined }),
      },
    }),
  },
];
