// The MCP Registry's server.json: each package and each remote is one way to run the server.
import { messageOf } from '@shared/format';
import type { Variable } from '@shared/import-source';
import { asArray, asObject, asString, dig, type JsonObject } from '@shared/json/values';
import type { ServerConfig } from '@shared/server-config';
import { freeName } from '@shared/server-name';
import { valueIn, type Values } from '../../connect/config/variables';
import type { Found } from './found';

const RUNTIMES = new Map([
  ['npm', { command: 'npx', first: ['-y'], versionMark: '@', ownRegistry: '--registry' }],
  ['pypi', { command: 'uvx', first: [], versionMark: '==', ownRegistry: '--index' }],
  ['oci', { command: 'docker', first: ['run', '-i', '--rm'], versionMark: ':', ownRegistry: undefined }],
]);
const PUBLIC_REGISTRY = /^https:\/\/(\w+\.)?(npmjs|pypi)\.org\/?$/;

/** Documents from before September 2025 have their keys in snake case. */
function field(object: unknown, name: string): unknown {
  return dig(object, name) ?? dig(object, name.replace(/[A-Z]/g, '_$&').toLowerCase());
}

const text = (object: unknown, name: string): string | undefined => asString(field(object, name));
const list = (object: unknown, name: string): unknown[] => asArray(field(object, name));

/** Turns declared inputs into text, and notes each one that the user may set. */
class Inputs {
  readonly declared = new Map<string, Variable>();

  constructor(private readonly values: Values) {}

  /** Undefined for an optional input with no value. A required one with no value is asked for at the start. */
  valueOf(input: unknown, name: string, isRequired = false): string | undefined {
    const required = isRequired || field(input, 'isRequired') === true;
    const fixed = text(input, 'value');
    if (fixed !== undefined) return this.template(fixed, field(input, 'variables'), required);
    const choices = list(input, 'choices').map(String);
    const fallback = text(input, 'default');
    this.declared.set(name, {
      name,
      description: text(input, 'description'),
      secret: field(input, 'isSecret') === true,
      optional: !required,
      default: fallback,
      choices:
        choices.length > 0 ? choices : text(input, 'format') === 'boolean' ? ['true', 'false'] : undefined,
    });
    const given = valueIn(this.values, name);
    if (given && choices.length > 0 && !choices.includes(given))
      throw new Error(`${name} must be one of ${choices.join(', ')}.`);
    return given || fallback || (required ? `\${input:${name}}` : undefined);
  }

  template(pattern: string, variables: unknown, required: boolean): string | undefined {
    let complete = true;
    const filled = pattern.replace(/\{([^{}]+)\}/g, (written: string, name: string) => {
      const variable = dig(variables, name);
      const value = variable === undefined ? written : this.valueOf(variable, name, required);
      complete &&= value !== undefined;
      return value ?? '';
    });
    return complete ? filled : undefined;
  }

  pairs(inputs: unknown[]): Record<string, string> | undefined {
    const pairs = inputs.flatMap((input) => {
      const name = text(input, 'name');
      const value = name && this.valueOf(input, name);
      return name && value !== undefined ? [[name, value]] : [];
    });
    return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
  }

  words(inputs: unknown[]): string[] {
    return inputs.flatMap((input, position) => {
      const flag = text(input, 'type') === 'named' ? text(input, 'name') : undefined;
      if (!flag && text(input, 'type') === 'named')
        throw new Error('One of its named arguments has no name.');
      const takesValue = ['value', 'default', 'valueHint', 'choices', 'format', 'isRequired', 'isSecret'];
      // A named argument that says nothing about a value, such as `--rm`, is a switch.
      if (flag && !takesValue.some((key) => field(input, key)) && !field(input, 'description')) return [flag];
      const name = flag?.replace(/^-+/, '') ?? text(input, 'valueHint') ?? `argument ${position + 1}`;
      const value = this.valueOf(input, name);
      return value === undefined ? [] : [...(flag ? [flag] : []), ...(flag && value === '' ? [] : [value])];
    });
  }
}

type Reach = Omit<ServerConfig, 'name'>;

function fromRemote(remote: unknown, inputs: Inputs): Reach {
  const url = inputs.template(text(remote, 'url') ?? '', field(remote, 'variables'), true);
  if (!url) throw new Error('It has no url.');
  const transport = text(remote, 'type') === 'sse' ? 'sse' : 'http';
  return { url, transport, headers: inputs.pairs(list(remote, 'headers')) };
}

function fromPackage(entry: unknown, inputs: Inputs): Reach {
  const type = text(entry, 'registryType');
  const runtime = RUNTIMES.get(type ?? '');
  if (!runtime)
    throw new Error(`Wirelens runs npm, pypi and oci packages, and this one is ${type ?? 'of no type'}.`);
  const [identifier, version] = [text(entry, 'identifier'), text(entry, 'version')];
  if (!identifier || identifier.startsWith('-')) throw new Error('It names no package.');
  const transport = text(field(entry, 'transport'), 'type') ?? 'stdio';
  if (transport !== 'stdio')
    throw new Error(
      `${identifier} serves ${transport}. Start it yourself, then connect to ${text(field(entry, 'transport'), 'url') ?? 'its URL'}.`,
    );
  const env = inputs.pairs(list(entry, 'environmentVariables'));
  const own = inputs.words(list(entry, 'runtimeArguments'));
  const hint = text(entry, 'runtimeHint');
  const command = hint && /^(bunx|pnpx|podman)$/.test(hint) ? hint : runtime.command;
  const first = command === 'bunx' || command === 'pnpx' ? [] : runtime.first;
  const base = text(entry, 'registryBaseUrl');
  const isImage = type === 'oci';
  const imageHost = isImage && base && !/^[^/]*[.:][^/]*\//.test(identifier) ? `${new URL(base).host}/` : '';
  const isPinned = !version || (isImage && /[:@][^/]*$/.test(identifier));
  const args = [
    ...first,
    ...own.filter((word) => !first.includes(word)),
    ...(runtime.ownRegistry && base && !PUBLIC_REGISTRY.test(base) ? [runtime.ownRegistry, base] : []),
    // A container sees only the variables that are named to it.
    ...(isImage ? Object.keys(env ?? {}).flatMap((name) => ['-e', name]) : []),
    imageHost + identifier + (isPinned ? '' : runtime.versionMark + version),
    ...inputs.words(list(entry, 'packageArguments')),
  ];
  return { command, args, env };
}

/** The document itself, or the one inside a registry's response. */
export function serverJsonIn(root: JsonObject): JsonObject | undefined {
  return [root, asObject(root.server)].find(
    ({ name, packages, remotes, version }) =>
      typeof name === 'string' && (Array.isArray(packages ?? remotes) || (name.includes('/') && version)),
  );
}

export function readServerJson(document: JsonObject, values: Values): Found[] {
  const [owner = '', own = owner] = String(document.name).split('/');
  const short = /^(mcp|server|mcp-server)$/.test(own) ? (owner.split('.').at(-1) ?? own) : own;
  const ways = [
    ...list(document, 'packages').map((entry) => ({
      entry,
      kind: text(entry, 'registryType'),
      read: fromPackage,
    })),
    ...list(document, 'remotes').map((entry) => ({ entry, kind: 'remote', read: fromRemote })),
  ];
  if (ways.length === 0)
    return [{ name: short, problem: `"${short}" lists no package and no remote.`, notes: [] }];
  const names = new Set<string>();
  return ways.map(({ entry, kind = 'package', read }) => {
    const name = freeName(ways.length > 1 ? `${short} (${kind})` : short, names);
    names.add(name);
    const inputs = new Inputs(values);
    try {
      const reach = read(entry, inputs);
      const variables = [...inputs.declared.values()];
      const asked = variables.filter(({ optional }) => !optional);
      const server = { name, ...reach, source: { host: 'registry', inputs: asked } };
      return { name, server: JSON.parse(JSON.stringify(server)) as ServerConfig, variables, notes: [] };
    } catch (error) {
      return { name, problem: `"${name}": ${messageOf(error)}`, notes: [] };
    }
  });
}
