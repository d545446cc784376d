// Calls in both directions over one socket, as a line of JSON each.
import { constants } from 'node:buffer';
import type { Socket } from 'node:net';
import { messageOf } from '@shared/format';
import { dig } from '@shared/json/values';
import type { Failure } from '@shared/records';
import { type BirpcReturn, createBirpc } from 'birpc';
import { LineSplitter } from '../line-splitter';

/** What a handler threw in the other process. */
export class RemoteError extends Error {
  constructor(
    message: string,
    readonly failure?: Failure,
  ) {
    super(message);
  }
}

/** The other process ended, or closed the socket, before it had responded. */
export class LinkClosedError extends Error {}

export interface Link<Remote extends object> {
  remote: BirpcReturn<Remote, object>;
  closed: AbortSignal;
  /** Sends what is still to be sent. */
  close(): void;
}

interface Envelope {
  e?: unknown;
}

function serialize({ e, ...message }: Envelope): string {
  return `${JSON.stringify({ ...message, e: e && { message: messageOf(e), failure: dig(e, 'failure') } })}\n`;
}

function deserialize(line: Buffer): Envelope {
  const { e, ...message } = JSON.parse(line.toString()) as { e?: RemoteError };
  return { ...message, e: e && new RemoteError(e.message, e.failure) };
}

/** `functionsFor` gives what the other side may call. A line that is no message ends the link. */
export function linkOver<Remote extends object>(
  socket: Socket,
  functionsFor: (link: Link<Remote>) => object,
): Link<Remote> {
  const functions = Object.create(null) as object;
  const closed = new AbortController();
  const remote = createBirpc<Remote, object>(functions, {
    post: (line: string) => socket.write(line),
    on(receive) {
      const take = async (line: Buffer): Promise<void> => receive(line);
      const lines = new LineSplitter(
        ({ bytes }) => void take(bytes).catch(() => socket.destroy()),
        constants.MAX_STRING_LENGTH,
      );
      socket.on('data', (chunk: Buffer) => lines.push(chunk)).resume();
    },
    serialize,
    deserialize,
    timeout: -1,
  });
  socket.once('close', () => {
    remote.$close(new LinkClosedError('The other process has ended.'));
    closed.abort();
  });
  const link = { remote, closed: closed.signal, close: () => socket.destroySoon() };
  Object.assign(functions, functionsFor(link));
  return link;
}
