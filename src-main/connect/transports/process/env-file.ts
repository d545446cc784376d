// Node's own `parseEnv` differs from version to version, and so between the CLI and the window.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse } from 'dotenv';
import { messageOf } from '@shared/format';
import { ConnectionError } from '../transport';
import type { Environment } from './environment';

/** Throws a `ConnectionError`, which names a line by its number only: the line may hold a secret. */
export function readEnvFile(file: string | undefined, cwd: string): Environment {
  if (!file) return {};
  const path = resolve(cwd, file);
  const text = readText(path);
  const faults = faultsIn(text.split(/\r\n?|\n/));
  if (faults.length === 0) return parse(text);
  throw new ConnectionError({
    stage: 'config',
    message: `The environment file ${path} has a line that would be lost or cut short.`,
    evidence: faults.slice(0, 10),
    advice: 'Write each variable as NAME=value or NAME="value", and start a comment with #.',
  });
}

function readText(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new ConnectionError({
      stage: 'config',
      message: `The environment file ${path} cannot be read.`,
      evidence: [messageOf(error)],
      advice: 'Create it as UTF-8 text, or take it out of the server’s settings.',
    });
  }
}

/** dotenv passes over what it does not understand, without a word. */
function faultsIn(lines: string[]): string[] {
  const faults: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]?.trim() ?? '';
    if (line === '' || line.startsWith('#')) continue;
    const where = `Line ${at + 1}`;
    const [name] = Object.keys(parse(line));
    const written = line.replace(/^[^=:]*[=:]/, '');
    const quote = /^\s*(["'`])/.exec(written)?.[1];
    if (name === undefined) faults.push(`${where} is not NAME=value.`);
    else if (!quote) {
      if (/^[^#]*(?<!\s)#/.test(written))
        faults.push(`${where}: # would cut ${name} short. Quote the value, or put a space before a comment.`);
    } else {
      const rest = [written.trimStart().slice(1), ...lines.slice(at + 1)].join('\n');
      const end = rest.search(new RegExp(String.raw`(?<!\\)${quote}`));
      const [after = ''] = rest.slice(end + 1).split('\n', 1);
      const spanned = rest.slice(0, end).split('\n').length - 1;
      if (end !== -1 && /^\s*(#|$)/.test(after)) at += spanned;
      else if (!line.endsWith(quote) || written.trim() === quote)
        faults.push(`${where}: the quote that starts ${name} does not close at the end of its value.`);
    }
  }
  return faults;
}
