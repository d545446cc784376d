// A command's side of a session.
import { dial } from '../../../platform/control/dial';
import { type Endpoint, findEndpoint, listEndpoints } from '../../../platform/control/endpoints';
import { LinkClosedError, RemoteError } from '../../../platform/control/link';
import { ConnectionError } from '../../../connect/transports/transport';
import { inputHandlerFor } from '../input-handler';
import type { Invocation } from '../command';
import { UsageError } from '../errors';
import { warn } from '../terminal';
import type { Attached, SessionApi } from './procedures';

/** The options that belong to one command. All others say how to connect, which `session start` has settled. */
const OWN_OPTIONS = new Set(['session', 'json', 'answer', 'args', 'task', 'output', 'frameHeader']);

export function checkName(name: string): string {
  if (/^\w[\w.-]{0,63}$/.test(name)) return name;
  throw new UsageError(`A session’s name is up to 64 letters, digits, "_", "-" and ".". It got: ${name}`);
}

/** Undefined where that session has ended. If this process ends first, the session cancels what it had asked for. */
export async function withEndpoint<Result>(
  endpoint: Endpoint | undefined,
  work: (session: SessionApi) => Promise<Result>,
  inputResults: string[] = [],
): Promise<Result | undefined> {
  const onInputRequest = inputHandlerFor(inputResults);
  const done = new AbortController();
  const attached: Attached = {
    warn: (text, style) => warn(text, style ?? undefined),
    input: (request) => onInputRequest(request, done.signal),
  };
  const lost = (cause: string): ConnectionError =>
    new ConnectionError({ stage: 'lost', message: `The session "${endpoint?.name}" is lost. ${cause}` });
  const link =
    endpoint &&
    (await dial<SessionApi>(endpoint, attached).catch((error: Error) => Promise.reject(lost(error.message))));
  if (!link) return undefined;
  try {
    return await work(link.remote);
  } catch (error) {
    if (error instanceof LinkClosedError) throw lost(error.message);
    if (!(error instanceof RemoteError)) throw error;
    throw error.failure ? new ConnectionError(error.failure) : new UsageError(error.message);
  } finally {
    done.abort();
    link.close();
  }
}

export async function withSession<Result>(
  name: string,
  work: (session: SessionApi) => Promise<Result>,
  inputResults?: string[],
): Promise<Result> {
  const result = await withEndpoint(findEndpoint('session', checkName(name)), work, inputResults);
  if (result !== undefined) return result;
  const others = listEndpoints('session').map((endpoint) => endpoint.name);
  throw new ConnectionError({
    stage: 'lost',
    message: `No session "${name}" is running.${others.length > 0 ? ` The sessions: ${others.join(', ')}.` : ''}`,
    advice: `A session ends when it has been idle too long. To start one: wirelens session start ${name} SERVER`,
  });
}

export function refuseConnectOptions({ options, serverCommand }: Invocation<object>): void {
  const given = Object.entries(options).filter(
    ([key, value]) => !OWN_OPTIONS.has(key) && !(key === 'handshake' && value),
  );
  const flags = given.map(([key, value]) =>
    `--${value === false ? 'no-' : ''}${key}`.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`),
  );
  if (serverCommand.length > 0) flags.push('a server’s command');
  if (flags.length > 0)
    throw new UsageError(
      `A session keeps the connection that it started with. Leave out: ${flags.join(', ')}.`,
    );
}
