import { clip } from '@shared/format';
import { asString, dig } from '@shared/json/values';
import { LIST_KINDS, type ListKind, LISTS } from '@shared/lists';
import { headerAnnotations } from '@shared/mcp-headers';
import { revealedLine } from '@shared/visible';
import { Argument } from 'commander';
import { partOf } from '../../../recording/store/recording';
import type { Listing } from '../../../recording/flows/listing';
import type { CliCommand } from '../command';
import { EXIT } from '../errors';
import { printTable } from '../table';
import { type Piece, printJson, warn } from '../terminal';
import { addConnectOptions, type ConnectOptions, withServer } from '../with-server';

export const command: CliCommand<ConnectOptions> = {
  define: (list) => addConnectOptions(list.addArgument(new Argument('<kind>').choices(LIST_KINDS))),
  run: (invocation) =>
    withServer(invocation, async (conversation) => {
      const listing = await conversation.list(invocation.args[0] as ListKind);
      if (invocation.options.json) printJson(asJson(listing));
      else printItems(listing, conversation.sender.modern && conversation.sender.channel.kind === 'http');
      if (listing.problem) warn(`error: ${listing.problem}`, 'red');
      return listing.problem ? EXIT.no : EXIT.done;
    }),
};

function asJson({ kind, items, pages, last }: Listing): string {
  const error = pages === 0 && last ? partOf(last, 'error') : undefined;
  if (error !== undefined) return `{"error":${error}}`;
  return `{"${LISTS[kind].field}":[${items.map(({ text }) => text).join(',')}]}`;
}

function printItems({ kind, items, problem }: Listing, mirrorsHeaders: boolean): void {
  if (items.length === 0 && !problem) warn(`The server has no ${kind}.`);
  const rows = items.map(({ value, text }): Piece[] => {
    const name = asString(dig(value, LISTS[kind].key));
    const excluded = mirrorsHeaders ? headerAnnotations(dig(value, 'inputSchema')).invalid : undefined;
    const description = excluded ? `Excluded: ${excluded.reason}` : asString(dig(value, 'description'));
    const about = name === undefined ? text : (description ?? '');
    return [name ?? '(invalid)', [clip(revealedLine(about), 100), 'dim']];
  });
  printTable(rows);
}
