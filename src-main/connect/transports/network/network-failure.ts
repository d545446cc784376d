import { messageOf } from '@shared/format';
import type { Failure } from '@shared/records';
import { ConnectionError } from '../transport';

const UNTRUSTED = 'Give the certificate of the CA that signed it as this server’s CA file.';
const CLIENT_CERTIFICATE = 'Give a client certificate and key that the server trusts.';

const TLS_PROBLEMS: [code: RegExp, problem: string, advice: string][] = [
  [/CERTIFICATE_REQUIRED/, 'it asks for a client certificate', CLIENT_CERTIFICATE],
  [/ALERT_.*(CERTIFICATE|UNKNOWN_CA)/, 'it refused the client certificate', CLIENT_CERTIFICATE],
  [
    /^CERT_HAS_EXPIRED/,
    'its certificate has expired',
    'Renew the certificate, or check this computer’s clock.',
  ],
  [/^CERT_NOT_YET_VALID/, 'its certificate is not valid yet', 'Check this computer’s clock.'],
  [/ALTNAME_INVALID/, 'its certificate is for another name', 'Connect by a name that the certificate lists.'],
  [
    /^DEPTH_ZERO_SELF_SIGNED/,
    'its certificate is self-signed',
    'Give that certificate as this server’s CA file.',
  ],
  [/^SELF_SIGNED_CERT_IN_CHAIN/, 'its certificate comes from a CA that is not trusted', UNTRUSTED],
  [
    /^UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)/,
    'its certificate comes from an unknown CA, or its chain is incomplete',
    UNTRUSTED,
  ],
  [
    /WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/,
    'it does not speak TLS',
    'Try http:// or ws:// on this port.',
  ],
  [
    /^ERR_(SSL|TLS)_|CERT|^EPROTO$|^INVALID_(CA|PURPOSE)/,
    'the handshake failed',
    'Check the server’s TLS settings.',
  ],
];

const CONNECT_PROBLEMS: Record<string, [problem: string, advice: string]> = {
  ECONNREFUSED: ['nothing is listening there', 'Start the server, or check the address.'],
  ENOENT: ['there is no such socket', 'Start the server, or check the path.'],
  EACCES: ['permission was denied', 'Check who may open it.'],
  ETIMEDOUT: ['it did not respond', 'Check the address, and any firewall or VPN on the way.'],
};

export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** Names the step at which reaching `place` (a host and port, or a socket) failed. */
export function networkFailure(error: unknown, place: string, proxy?: string): Failure {
  if (error instanceof ConnectionError) return error.failure;
  // Node tries each address of a name and reports them together.
  const attempts: unknown[] = error instanceof AggregateError ? error.errors : [error];
  const code = codeOf(error) ?? codeOf(attempts[0]) ?? '';
  const { syscall, hostname } = (attempts[0] ?? {}) as { syscall?: string; hostname?: string };
  const evidence = [...attempts.map(describe), ...(proxy ? [`Route: through the proxy ${proxy}`] : [])];

  if (syscall === 'getaddrinfo') {
    const advice = 'Check the spelling, and whether the name needs a VPN or exists only inside a container.';
    return {
      stage: 'dns',
      message: `The name ${hostname ?? place} could not be resolved.`,
      evidence,
      advice,
    };
  }
  if (syscall === 'connect' || code in CONNECT_PROBLEMS) {
    const [problem, advice] = CONNECT_PROBLEMS[code] ?? [code, 'Check the address and the network.'];
    if (!proxy)
      return { stage: 'tcp', message: `Could not connect to ${place}: ${problem}.`, evidence, advice };
    return {
      stage: 'tcp',
      message: `Could not connect to the proxy ${proxy}: ${problem}.`,
      evidence,
      advice: PROXY_ADVICE,
    };
  }
  // Where a write meets the failure, the code is EPROTO and OpenSSL's reason is only in the message.
  const reason = code === 'EPROTO' ? messageOf(error).toUpperCase().replaceAll(' ', '_') : code;
  const [, problem, advice] =
    TLS_PROBLEMS.find(([pattern]) => pattern.test(reason) || pattern.test(code)) ?? [];
  if (problem)
    return { stage: 'tls', message: `No secure connection to ${place}: ${problem}.`, evidence, advice };
  return { ...exchangeProblem(code, messageOf(error), place), evidence };
}

const PROXY_ADVICE = 'Check HTTP_PROXY and HTTPS_PROXY, or add the server’s host to NO_PROXY.';

function exchangeProblem(code: string, message: string, place: string): Failure {
  const tunnelStatus = /^Proxy response \((\d+)\)/.exec(message)?.[1];
  if (tunnelStatus) {
    return {
      stage: 'tcp',
      message: `The proxy refused to reach ${place} (HTTP ${tunnelStatus}).`,
      advice: PROXY_ADVICE,
    };
  }
  if (/^ERR_(INVALID_|UNESCAPED_)/.test(code)) {
    return { stage: 'config', message: `The request cannot be sent: ${message}.` };
  }
  if (code.startsWith('HPE_')) {
    return {
      stage: 'http',
      message: `${place} did not respond in HTTP.`,
      advice: 'Check the port and the URL’s scheme.',
    };
  }
  if (!/^(ECONNRESET|EPIPE)$/.test(code)) {
    return { stage: 'http', message: `The request to ${place} failed: ${message}` };
  }
  return {
    stage: 'tcp',
    message: `${place} closed the connection without a response.`,
    advice: 'The server may have crashed, or it expects https:// or a client certificate. Look at its log.',
  };
}

function describe(error: unknown): string {
  const code = codeOf(error);
  const message = messageOf(error).trim();
  return code && !message.includes(code) ? `${message} (${code})` : message;
}
