// From what `connect()` is given to a server's settings.
import { messageOf } from '@shared/format';
import { definedFields, isObject } from '@shared/json/values';
import type { ServerConfig } from '@shared/server-config';
import { suggestName } from '@shared/server-name';
import { serverFromEntry } from '../connect/config/server-entry';
import type { InProcessServer, ModuleConnect } from '../connect/transports/module';
import { stringifyJson } from './bigint-json';
import type * as Public from './public';

const USAGE = 'connect() takes one of { command, args }, { url } and { transport }.';

/** Throws a `TypeError`. */
export function serverConfigOf(server: Public.Server, options: Public.ConnectOptions): ServerConfig {
  const { command, args, env, cwd, url, headers, transport } = { ...server } as Record<string, unknown>;
  if ([command, url, transport].filter(Boolean).length !== 1) throw new TypeError(USAGE);
  const { protocol, timeoutSeconds, connectTimeoutSeconds, capabilities, roots } = options;
  const settings = { protocol, timeoutSeconds, connectTimeoutSeconds, capabilities, roots };
  if (!transport) {
    const target = { command, args, env: isObject(env) ? definedFields(env) : env, cwd, url, headers };
    const config = checked({ ...target, ...settings });
    return { ...config, name: suggestName(config) };
  }
  if (!isTransport(transport)) throw new TypeError(`${USAGE} A transport has start(), send() and close().`);
  const config = checked({ transportModule: '(in process)', ...settings });
  const inProcess: InProcessServer = { ...config, name: 'in-process', connectModule: moduleOf(transport) };
  return inProcess;
}

function checked(entry: object): ServerConfig {
  try {
    return serverFromEntry('connect()', entry);
  } catch (error) {
    throw new TypeError(messageOf(error), { cause: error });
  }
}

function isTransport(value: unknown): value is Public.Transport {
  return isObject(value) && ['start', 'send', 'close'].every((method) => typeof value[method] === 'function');
}

/** The SDK's transports carry objects, so a frame is the JSON that its object would have been sent as. */
function moduleOf(transport: Public.Transport): ModuleConnect {
  let started = false;
  return async (host) => {
    if (started)
      throw new Error('It was closed during the handshake. Pin the protocol version with `protocol`.');
    started = true;
    Object.assign(transport, {
      onmessage: (message: unknown) => host.receive(stringifyJson(message)),
      onclose: () => host.closed(),
      onerror: (error: Error) => host.log(messageOf(error)),
    });
    await transport.start();
    return { send: (frame) => transport.send(JSON.parse(frame.toString())), close: () => transport.close() };
  };
}
