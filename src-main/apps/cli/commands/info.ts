import { RawJson, stringifyExact } from '@shared/json/exact';
import type { JsonPath } from '@shared/json/text';
import { asString, dig } from '@shared/json/values';
import { META } from '@shared/protocol-versions';
import { revealed } from '@shared/visible';
import { partOf } from '../../../recording/store/recording';
import type { CliCommand } from '../command';
import { EXIT } from '../errors';
import { printTable } from '../table';
import { print, printJson } from '../terminal';
import { addConnectOptions, type ConnectOptions, withServer } from '../with-server';

export const command: CliCommand<ConnectOptions> = {
  define: addConnectOptions,
  run: (invocation) =>
    withServer(invocation, async ({ peer, sender }, { recording }) => {
      const answer = peer && recording.message(peer.seq);
      const exact = (...path: JsonPath): RawJson | undefined => {
        const text = answer && partOf(answer, 'result', ...path);
        return text === undefined ? undefined : new RawJson(text);
      };
      const info = {
        transport: sender.channel.kind,
        protocolVersion: sender.protocolVersion,
        serverInfo: exact('serverInfo') ?? exact('_meta', META.serverInfo) ?? null,
        capabilities: exact('capabilities') ?? {},
        instructions: peer?.instructions ?? null,
      };
      if (invocation.options.json) {
        printJson(stringifyExact(info));
        return EXIT.done;
      }
      const identity = ['name', 'version'].map((key) => asString(dig(peer?.serverInfo, key)) ?? '');
      const rows = {
        Server: identity.join(' ').trim() || '(unnamed)',
        Transport: info.transport,
        'Protocol version': info.protocolVersion ?? '',
        Capabilities: Object.keys(peer?.capabilities ?? {}).join(', ') || '(none)',
      };
      printTable(Object.entries(rows).map(([label, value]) => [[label, 'dim'], value]));
      if (info.instructions) print(`\n${revealed(info.instructions)}`);
      return EXIT.done;
    }),
};
