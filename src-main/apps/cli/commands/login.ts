import { methodOf } from '@shared/authorization-steps';
import { factsOf } from '../../../connect/auth/token-facts';
import { secretsFileInUse } from '../../../platform/storage/secret-store';
import type { CliCommand } from '../command';
import { EXIT, UsageError } from '../errors';
import { requireServer } from '../find-server';
import { reportFindings } from '../finding-report';
import { addServerOptions, type ServerOptions } from '../server-options';
import { printTable } from '../table';
import { hasTerminal, type Piece, print, printJson, warn } from '../terminal';
import { terminalGuide } from '../terminal-guide';
import { closingAfter, createConnection, savedMutes } from '../with-server';

interface Options extends ServerOptions {
  json?: boolean;
  browser: boolean;
  step?: boolean;
}

export const command: CliCommand<Options> = {
  define: (login) =>
    addServerOptions(login)
      .option('--no-browser', 'only print the address')
      .option('--step', 'wait for Enter before each step')
      .option('--json', 'print what is known of the token, but never the token'),
  async run({ options, serverCommand }) {
    const server = await requireServer(options, serverCommand);
    if (options.step && !hasTerminal()) throw new UsageError('--step needs a terminal.');
    const connection = createConnection(server, { ...options, loginGuide: terminalGuide(options) });
    connection.findings.mute(await savedMutes(options));
    reportFindings(connection.findings);
    return closingAfter(connection, async () => {
      const { login } = connection;
      if (!login || methodOf(server.login) === 'token')
        throw new UsageError(
          'OAuth is for an http or https server that is given no token or Authorization header.',
        );
      login.tokens.ignoresSaved = true;
      const conversation = await connection.open();
      // The server's challenge says where to log in, and some give none until they are asked for something.
      if (!login.asked) await conversation.list('tools');
      if (!login.asked) await login.logIn();
      const { grant } = login.tokens;
      if (!grant) return EXIT.connection;
      const facts = factsOf(grant);
      const file = await secretsFileInUse();
      if (file)
        warn(
          `note: There is no keychain, so the token is kept in ${file}, which only you can read.`,
          'yellow',
        );
      if (options.json) {
        printJson(JSON.stringify(facts));
        return EXIT.done;
      }
      print([`Logged in to ${server.name}.`, 'green']);
      const rows = {
        Issuer: facts.issuer,
        Scopes: facts.scope,
        Audience: facts.audience,
        Expires: facts.expires,
      };
      printTable(
        Object.entries(rows).flatMap(([label, value]): Piece[][] => (value ? [[[label, 'dim'], value]] : [])),
      );
      return EXIT.done;
    });
  },
};
