// A configuration file's text, and the object that it holds.
import { readFile, stat } from 'node:fs/promises';
import { formatBytes, messageOf } from '@shared/format';
import { parseCommented, parseMembers } from '@shared/json/commented';
import { isObject, type JsonObject } from '@shared/json/values';
import { stripComments } from 'jsonc-parser';
import { parse, TomlError } from 'smol-toml';
import { parseDocument as parseYamlDocument } from 'yaml';

/** Claude Code keeps its history in the same file as its servers, so that one can be large. */
export const CONFIG_LIMIT_BYTES = 50_000_000;

/** A byte order mark stays, so that an edit can keep it. */
export async function readConfigText(file: string): Promise<string> {
  try {
    if ((await stat(file)).size > CONFIG_LIMIT_BYTES)
      throw new Error(`it is larger than ${formatBytes(CONFIG_LIMIT_BYTES)}`);
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await readFile(file));
  } catch (error) {
    const reasons: Record<string, string> = {
      ENOENT: 'there is no such file',
      EISDIR: 'it is a folder',
      ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
    };
    const reason = reasons[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new Error(`${file} cannot be read: ${reason}.`, { cause: error });
  }
}

export type Format = 'json' | 'toml' | 'yaml';

export function formatOf(text: string, file = ''): Format {
  if (/\.toml$/i.test(file) || /^[\uFEFF \t]*(\[ ?mcp_servers\b|mcp_servers ?[.=])/m.test(text))
    return 'toml';
  return /\.ya?ml$/i.test(file) || /^\uFEFF?extensions:/m.test(text) ? 'yaml' : 'json';
}

function parseToml(text: string): JsonObject {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const problem = error.message.replace(/^Invalid TOML document: |\n.*/gs, '');
    throw new Error(`line ${error.line}, column ${error.column}: ${problem}`, { cause: error });
  }
}

function parseYaml(text: string): JsonObject {
  const document = parseYamlDocument(text);
  const [error] = document.errors;
  if (error) {
    const { line = 1, col = 1 } = error.linePos?.[0] ?? {};
    throw new Error(`line ${line}, column ${col}: ${error.message.replace(/ at line \d+.*/s, '')}`);
  }
  const root: unknown = document.toJS() ?? {};
  if (!isObject(root)) throw new Error('line 1: a YAML mapping is expected');
  return root;
}

/** Also takes what people copy out of a README: members without their braces, or a trailing comma. */
function parseJson(text: string): JsonObject {
  const bare = stripComments(text).trim();
  if (!bare) return {};
  if (bare.startsWith('"')) return parseMembers(text) as JsonObject;
  const root = parseCommented(bare.endsWith(',') ? text.trimEnd().replace(/,$/, '') : text);
  if (!isObject(root)) throw new Error('line 1: a JSON object is expected');
  return root;
}

/** Throws an Error whose message starts with the line. */
export function parseDocument(source: string, file?: string): JsonObject {
  const text = source.replace(/^\uFEFF/, '').replace(/^```\w*(?=\r?$)/gm, '');
  try {
    return { json: parseJson, toml: parseToml, yaml: parseYaml }[formatOf(text, file)](text);
  } catch (error) {
    // Web pages and word processors leave these, and they look like the right characters.
    const line = text.split('\n')[Number(/^line (\d+)/.exec(messageOf(error))?.[1]) - 1] ?? '';
    const lookalike = line.includes('\u00A0') ? 'a no-break space' : /[“”]/.test(line) && 'curly quotes';
    throw lookalike ? new Error(`${messageOf(error)} (the line has ${lookalike})`, { cause: error }) : error;
  }
}
