import { onTestFinished } from 'vitest';
import type { Entry, Failure } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { transportKindOf } from '@shared/transport-kind';
import { createTransport } from '../../../src-main/connect/transports/create-transport';
import type { Authorizer, ConnectionError, Outgoing } from '../../../src-main/connect/transports/transport';
import { serveHttp } from '../../servers/transports/http-fixture';

/** A transport on a wire that keeps its records in memory. It is closed when the test ends. */
export async function prepare(settings: Omit<ServerConfig, 'name'>, authorizer?: Authorizer) {
  const server = { name: 'fixture', ...settings };
  const records: Entry[] = [];
  const losses: Failure[] = [];
  const wire = {
    record: (entry: Entry) => records.push(entry),
    lost: (failure: Failure) => void losses.push(failure),
  };
  const transport = await createTransport(transportKindOf(server), server, wire, authorizer);
  onTestFinished(() => transport.close());
  const all = <T extends Entry['type']>(type: T) =>
    records.filter((record): record is Extract<Entry, { type: T }> => record.type === type);
  return {
    transport,
    records,
    losses,
    all,
    texts: () => all('frame').map((frame) => frame.text),
    notices: () => all('connection').map((record) => record.message),
    send: (text: string | Buffer, options: Partial<Outgoing> = {}) =>
      transport.send({
        seq: 0,
        bytes: Buffer.from(text),
        headers: {},
        signal: new AbortController().signal,
        shouldResume: () => false,
        ...options,
      }),
  };
}

export async function open(settings: Omit<ServerConfig, 'name'>, authorizer?: Authorizer) {
  const link = await prepare(settings, authorizer);
  await link.transport.start();
  return link;
}

export async function startFailure(settings: Omit<ServerConfig, 'name'>) {
  const { transport } = await prepare(settings);
  return transport.start().then(
    () => Promise.reject(new Error('The transport started.')),
    (error: ConnectionError) => error.failure,
  );
}

export async function respondedWith(status: number, headers: Record<string, string>, body: string | Buffer) {
  const server = await serveHttp((_, response) => response.writeHead(status, headers).end(body));
  const link = await open({ url: server.url });
  return { ...link, delivery: await link.send('{}') };
}
