import { clip } from '@shared/format';
import { asString, dig } from '@shared/json/values';
import { aboutItem, LIST_KINDS, type ListKind, LISTS } from '@shared/lists';
import { callersMarkOf, viewUriOf } from '@shared/mcp-apps/definitions';
import { headerAnnotations } from '@shared/mcp-headers';
import { isModern } from '@shared/protocol-versions';
import { revealedLine } from '@shared/visible';
import { Argument } from 'commander';
import type { CliCommand } from '../command';
import { EXIT } from '../errors';
import type { ListOutcome } from '../operation-procedures';
import { printTable } from '../table';
import { type Piece, printJson, warn } from '../terminal';
import { addOperationOptions, type OperationOptions, withOperations } from '../with-operations';

export const command: CliCommand<OperationOptions> = {
  define: (list) => addOperationOptions(list.addArgument(new Argument('<kind>').choices(LIST_KINDS))),
  run: (invocation) =>
    withOperations(invocation, async (server) => {
      const kind = invocation.args[0] as ListKind;
      const listing = await server.list({ kind });
      const { protocolVersion, transport } = await server.info({});
      if (invocation.options.json) printJson(asJson(kind, listing));
      else printItems(kind, listing, isModern(protocolVersion) && transport === 'http');
      if (listing.problem) warn(`error: ${listing.problem}`, 'red');
      return listing.problem ? EXIT.no : EXIT.done;
    }),
};

function asJson(kind: ListKind, { items, error }: ListOutcome): string {
  if (error !== undefined) return `{"error":${error}}`;
  return `{"${LISTS[kind].field}":[${items.map(({ text }) => text).join(',')}]}`;
}

function printItems(kind: ListKind, { items, problem }: ListOutcome, mirrorsHeaders: boolean): void {
  if (items.length === 0 && !problem) warn(`The server has no ${kind}.`);
  const rows = items.map(({ value, text }): Piece[] => {
    const name = asString(dig(value, LISTS[kind].key));
    const excluded = mirrorsHeaders ? headerAnnotations(dig(value, 'inputSchema')).invalid : undefined;
    const description = excluded
      ? `Excluded: ${excluded.reason}`
      : asString(dig(aboutItem(kind, value), 'description'));
    const about = name === undefined ? text : (description ?? '');
    const marks = kind === 'tools' ? [viewUriOf(value) && 'view', callersMarkOf(value)] : [];
    const prefix = marks.map((mark) => (mark ? `[${mark}] ` : '')).join('');
    return [name ?? '(invalid)', [clip(prefix + revealedLine(about), 100), 'dim']];
  });
  printTable(rows);
}
