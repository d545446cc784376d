import { TokenKeeper } from '../../../connect/auth/token-keeper';
import { isHttpUrl } from '@shared/transport-kind';
import type { CliCommand } from '../command';
import { EXIT, UsageError } from '../errors';
import { requireServer } from '../find-server';
import { addServerOptions, type ServerOptions } from '../server-options';
import { print } from '../terminal';
import { closingAfter, createConnection } from '../with-server';

export const command: CliCommand<ServerOptions> = {
  define: addServerOptions,
  async run({ options, serverCommand }) {
    const server = await requireServer(options, serverCommand);
    if (!isHttpUrl(server.url)) throw new UsageError('OAuth is for an http or https server.');
    const connection = createConnection(server, options);
    return closingAfter(connection, async () => {
      const tokens = new TokenKeeper(server, { record: (entry) => connection.recording.append(entry) });
      print(
        (await tokens.logOut())
          ? `Logged out of ${server.name}.`
          : `You were not logged in to ${server.name}.`,
      );
      return EXIT.done;
    });
  },
};
