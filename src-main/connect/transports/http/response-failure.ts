import { STATUS_CODES } from 'node:http';
import { challengeHeaderIn, refusesAccess } from '@shared/challenge-header';
import { clip } from '@shared/format';
import { asString, dig, tryParse } from '@shared/json/values';
import { maskUrl } from '@shared/masking';
import type { Failure } from '@shared/records';
import { NOT_AS_ENCODED } from './body-recorder';
import type { Ending, HttpResponse } from './exchange';

type Head = Pick<HttpResponse, 'url' | 'status' | 'headers'>;

export function isSuccess({ status }: Pick<HttpResponse, 'status'>): boolean {
  return status >= 200 && status < 300;
}

export function isPage(excerpt: string): boolean {
  return /^\s*</.test(excerpt);
}

export function statusLine(status: number): string {
  return `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
}

/** Explains a response that is a refusal or a web page. `excerpt` is the start of its body. */
export function responseFailure(method: string, response: Head, excerpt: string): Failure {
  const { url, status, headers } = response;
  const { text: challenge, renamedTo = 'WWW-Authenticate' } = challengeHeaderIn(headers) ?? {};
  const evidence = [
    `${method} ${maskUrl(url.href)}`,
    challenge && `${renamedTo}: ${challenge}`,
    gistOf(excerpt),
  ].filter((line): line is string => Boolean(line));
  if (refusesAccess(response)) {
    const what = status === 403 ? 'refused access' : 'wants valid credentials';
    const message = `The server ${what} (${statusLine(status)}).`;
    return { stage: 'authorization', message, evidence, advice: authorizationAdvice(status, challenge) };
  }
  const message = `The server responded with ${statusLine(status)}${isPage(excerpt) ? ' and a web page' : ''}.`;
  return { stage: 'http', message, evidence, advice: statusAdvice(response) };
}

export function brokenResponse({ message, code }: Ending): Failure {
  if (message === NOT_AS_ENCODED)
    return {
      stage: 'http',
      message: `${message}.`,
      advice: 'Turn compression off for this address, in the server and in any proxy in front of it.',
    };
  return {
    stage: 'lost',
    message: 'The response broke off before its end.',
    evidence: [[message, code && `(${code})`].filter(Boolean).join(' ')],
    advice: 'The server may have crashed, or a proxy on the way may close long responses.',
  };
}

/** One line for a body. The whole of it is in the log. */
function gistOf(excerpt: string): string | undefined {
  if (isPage(excerpt)) {
    const title = /<(?:pre|title)[^<>]*>(?!Error<)([^<]+)</i.exec(excerpt)?.[1]?.trim();
    return title && `The page says: ${clip(title, 200)}`;
  }
  const body = tryParse(excerpt);
  const reason = asString(dig(body, 'error', 'message')) ?? asString(dig(body, 'error_description'));
  return clip((reason ?? excerpt).replace(/\s+/g, ' ').trim(), 300);
}

function authorizationAdvice(status: number, challenge: string | undefined): string {
  if (status === 403 && challenge?.includes('insufficient_scope')) {
    const scope = /\bscope="([^"]+)"/.exec(challenge)?.[1];
    return `The token lacks ${scope ? `the scope ${clip(scope, 200)}` : 'a scope'}. Get one that has it, or leave authorization to Wirelens.`;
  }
  if (status === 403)
    return 'The credentials may lack a scope, or the server may refuse this Host or Origin.';
  if (!challenge)
    return 'It does not say which kind. Add the header that it expects, such as Authorization: Bearer <token>.';
  return /^basic/i.test(challenge)
    ? 'Put the user name and password in the URL: https://user:password@host/.'
    : 'Log in, or add an Authorization header with a current token.';
}

function statusAdvice({ status, url }: Head): string | undefined {
  if (status === 404 || status === 405 || status < 300) {
    return /\/(mcp|sse)\/?$/.test(url.pathname)
      ? 'Check the URL’s path and port.'
      : 'Check the URL’s path. Most servers respond at /mcp, legacy ones at /sse.';
  }
  if (status === 407)
    return 'The proxy wants credentials. Put them in its address: http://user:password@proxy:port.';
  if (status === 421)
    return `The server refuses the name ${url.host}, to guard against DNS rebinding. Add it to the server’s allowed hosts.`;
  if (status === 429) return 'The server limits requests. Wait, then try again.';
  if (status >= 502 && status <= 504)
    return 'A gateway responded. Check that the server behind it is running.';
  return status >= 500 ? 'Look at the server’s own log.' : undefined;
}
