import { maskedTarget } from '@shared/describe-server';
import { DIALECT_LABELS, type HostId, HOSTS } from '@shared/hosts';
import { maskServer } from '@shared/masking';
import type { ServerConfig } from '@shared/server-config';
import { transportKindOf } from '@shared/transport-kind';
import { visible } from '@shared/visible';
import { Argument, Option } from 'commander';
import { exportServer } from '../../../workflows/host-config/export-server';
import { detailsOf, importServers } from '../../../workflows/host-config/import-servers';
import {
  type Configuration,
  findConfigurations,
  pickServer,
  readConfig,
  readConfigFile,
} from '../../../workflows/host-config/read-config';
import { listServers, removeServer } from '../../../connect/config/saved-servers';
import { readSettings } from '../../../platform/settings/settings';
import type { CliCommand } from '../command';
import { printChange, repairEntries, warnOfStaleEntries } from '../entry-repair';
import { EXIT, type ExitCode, UsageError } from '../errors';
import { asUsageError, namedServer } from '../imported-server';
import { argumentBytes } from '../input-file';
import { collect, inputValues } from '../server-options';
import { printTable } from '../table';
import { type Piece, print, printJson, warn } from '../terminal';

interface Options {
  json?: boolean;
  config?: string;
  server?: string[];
  input?: string[];
  host?: HostId;
  secrets?: boolean;
  registry?: string;
  login?: boolean;
  yes?: boolean;
}

interface Row {
  name: string;
  server?: ServerConfig;
  problem?: string;
  disabled?: boolean;
  notes?: string[];
  file?: string;
}

function rowsOf({ file, servers }: Configuration): Row[] {
  return servers.map((found) => ({ ...found, file }));
}

function report(rows: Row[], { json }: Options): void {
  const usable = rows.flatMap((row) => (row.server ? { ...row, server: row.server } : []));
  const asJson = ({ name, server, file, disabled }: (typeof usable)[number]): object => {
    const { command, args, url } = maskServer(server);
    const source = file ?? server.source?.file ?? null;
    return {
      name,
      transport: transportKindOf(server),
      command,
      args,
      url,
      source,
      disabled: disabled || undefined,
    };
  };
  if (json) printJson(JSON.stringify({ servers: usable.map(asJson) }));
  else
    printTable(
      usable.flatMap(({ name, server, disabled }): Piece[][] => {
        const details = [...detailsOf(server), ...(disabled ? ['Disabled in its host'] : [])];
        const main: Piece[] = [[name, 'bold'], maskedTarget(server)];
        return details.length > 0 ? [main, ['', [details.join('; '), 'dim']]] : [main];
      }),
    );
  for (const { name, problem, notes = [] } of rows) {
    if (problem) warn(`warning: ${problem}`, 'yellow');
    for (const note of notes) warn(`note: "${name}": ${note}`);
  }
}

async function list(options: Options): Promise<void> {
  const given = options.config ? await readConfigFile(options.config) : undefined;
  const rows = given ? rowsOf(given) : await listServers();
  report(rows, options);
  await warnOfStaleEntries(given);
  if (rows.length > 0 || options.json) return;
  warn(
    options.config
      ? 'The file has no servers.'
      : 'No server is saved. `wirelens servers find` looks in your hosts.',
  );
}

async function find(options: Options): Promise<void> {
  const found = await findConfigurations(process.cwd());
  if (options.json) report(found.flatMap(rowsOf), options);
  for (const configuration of found) {
    const { host, file, problem } = configuration;
    if (problem) warn(`warning: ${problem}`, 'yellow');
    if (problem || options.json) continue;
    print([`${DIALECT_LABELS[host]}: ${file}`, 'blue']);
    report(rowsOf(configuration), options);
    print();
  }
  await warnOfStaleEntries();
  if (found.length === 0) warn('No host on this machine has servers in its usual place.');
}

async function importFrom(file: string, options: Options): Promise<void> {
  const values = inputValues(options.input);
  const configuration =
    file === '-'
      ? readConfig(new TextDecoder().decode(await argumentBytes('@-')), undefined, values)
      : await readConfigFile(file, values);
  for (const name of options.server ?? []) pickServer(configuration, name);
  const rows = rowsOf(configuration).filter(({ name }) => options.server?.includes(name) ?? true);
  const imported = (await importServers(rows.flatMap(({ server }) => server ?? []))).values();
  for (const row of rows) {
    const outcome = row.server && imported.next().value;
    if (outcome && 'problem' in outcome) throw new UsageError(outcome.problem);
    row.name = outcome?.name ?? row.name;
  }
  report(rows, options);
  if (!rows.some(({ server }) => server)) throw new UsageError(`There is no server to import in ${file}.`);
  warn('Saved. Nothing was started.');
}

async function search(query: string, { registry, json }: Options): Promise<void> {
  const { searchRegistry } = await import('../../../workflows/host-config/registry');
  const { servers, nextCursor } = await searchRegistry(registry ?? (await readSettings()).registryUrl, query);
  if (json) printJson(`{"servers":[${servers.map(({ text }) => text).join(',')}]}`);
  else
    for (const { name, version = '', description = '' } of servers)
      print([visible(name), 'bold'], ` ${visible(version)}  `, [visible(description), 'dim']);
  if (servers.length === 0) warn('The registry has no server with that in its name.');
  if (nextCursor) warn('There are more. Narrow the search.');
}

async function copyOut(name: string, options: Options): Promise<void> {
  if (!options.host) throw new UsageError(`Choose a host with --host: ${HOSTS.join(', ')}.`);
  const server = await namedServer(name, options.config, inputValues(options.input));
  const { text, notes } = exportServer(server, options.host, options);
  printJson(text);
  for (const note of notes) warn(`note: ${note}`);
}

async function changeTap(name: string, options: Options, undo: boolean): Promise<void> {
  const { planHostTap } = await import('../../../workflows/host-config/host-tap');
  const { plan, apply } = await planHostTap(await namedServer(name, undefined, {}), options);
  if (plan.undoes !== undo)
    throw new UsageError(`"${name}" is ${undo ? 'not' : 'already'} tapped in ${plan.file}.`);
  printChange(plan.file, plan.diff);
  if (!options.yes) return warn('Nothing was changed. Add --yes to make this change.');
  warn(`Changed. Restart the server in its host. The file as it was: ${await apply()}`);
}

const ACTIONS: Record<string, [operand: string, run: (operand: string, options: Options) => Promise<void>]> =
  {
    list: ['', (_, options) => list(options)],
    find: ['', (_, options) => find(options)],
    import: ['FILE', importFrom],
    remove: ['NAME', removeServer],
    export: ['NAME', copyOut],
    search: ['QUERY', search],
    tap: ['NAME', (name, options) => changeTap(name, options, false)],
    untap: ['NAME', (name, options) => changeTap(name, options, true)],
    repair: ['', (_, options) => repairEntries(options)],
  };

const HELP = `
Actions:
  list          the saved servers, or those in --config (the default)
  find          the servers in your hosts' usual places, and in this folder
  import FILE   save a file's servers; - reads stdin. Nothing is started
  remove NAME   forget a saved server
  export NAME   print a server as --host wants it
  search QUERY  search the registry
  tap NAME      put an imported server behind a tap, in its host's file
  untap NAME    undo that
  repair        make the taps and mocks in your hosts' files start again`;

export const command: CliCommand<Options> = {
  define: (servers) =>
    servers
      .addArgument(new Argument('[action]').choices(Object.keys(ACTIONS)))
      .argument('[operand]')
      .option('--json', 'print JSON')
      .option('--config <file>', 'list, export, repair: any host’s configuration file, or a server.json')
      .option('--server <name>', 'import: only this one; repeatable', collect)
      .option('--input <NAME=VALUE>', 'import, export: the value for a variable; repeatable', collect)
      .addOption(new Option('--host <host>', 'export: whose shape').choices(HOSTS))
      .option('--secrets', 'export: write secret values too')
      .option('--registry <url>', 'search: this registry, not the one in the settings')
      .option('--login', 'tap: reach a URL with Wirelens’s saved token')
      .option('--yes', 'tap, untap, repair: make the change, and not only show it')
      .addHelpText('after', HELP),
  async run({ args: [action = 'list', operand], options }): Promise<ExitCode> {
    const [wanted, run] = ACTIONS[action] as (typeof ACTIONS)[string];
    if (Boolean(wanted) !== (operand !== undefined))
      throw new UsageError(`Usage: wirelens servers ${action} ${wanted}`.trim());
    await run(operand ?? '', options).catch(asUsageError);
    return EXIT.done;
  },
};
