import { RawJson, stringifyExact } from '@shared/json/exact';
import { asString, dig, isObject, tryParse } from '@shared/json/values';
import { revealed } from '@shared/visible';
import type { CliCommand } from '../command';
import { EXIT } from '../errors';
import { printTable } from '../table';
import { print, printJson } from '../terminal';
import { addOperationOptions, type OperationOptions, withOperations } from '../with-operations';

export const command: CliCommand<OperationOptions> = {
  define: addOperationOptions,
  run: (invocation) =>
    withOperations(invocation, async (server) => {
      const {
        transport,
        protocolVersion,
        serverInfo = 'null',
        capabilities = '{}',
        instructions,
      } = await server.info({});
      if (invocation.options.json) {
        const exact = { serverInfo: new RawJson(serverInfo), capabilities: new RawJson(capabilities) };
        printJson(
          stringifyExact({ transport, protocolVersion, ...exact, instructions: instructions ?? null }),
        );
        return EXIT.done;
      }
      const identity = ['name', 'version'].map((key) => asString(dig(tryParse(serverInfo), key)) ?? '');
      const declared = tryParse(capabilities);
      const rows = {
        Server: identity.join(' ').trim() || '(unnamed)',
        Transport: transport,
        'Protocol version': protocolVersion ?? '',
        Capabilities: Object.keys(isObject(declared) ? declared : {}).join(', ') || '(none)',
      };
      printTable(Object.entries(rows).map(([label, value]) => [[label, 'dim'], value]));
      if (instructions) print(`\n${revealed(instructions)}`);
      return EXIT.done;
    }),
};
