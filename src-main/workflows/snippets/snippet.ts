import type { Shell, Snippet, SnippetForm } from '@shared/api/edit-loop';
import { clip } from '@shared/format';
import { compact, eachToken } from '@shared/json/text';
import { isObject, parseArguments } from '@shared/json/values';
import { isModern } from '@shared/protocol-versions';
import { curlCommand, frameOf, wirelensCommand } from './commands';
import { pythonProgram, typescriptProgram } from './programs';
import { type CallToCopy, type Subject, subjectOf } from './subject';

const WRITERS: Record<SnippetForm, (subject: Subject, shell: Shell) => string> = {
  wirelens: wirelensCommand,
  curl: curlCommand,
  'json-rpc': frameOf,
  typescript: typescriptProgram,
  python: pythonProgram,
};

export interface SnippetOptions {
  form: SnippetForm;
  shell: Shell;
  withSecrets: boolean;
}

/** Throws an Error that says why this call cannot be written that way. */
export function snippetOf(call: CallToCopy, { form, shell, withSecrets }: SnippetOptions): Snippet {
  const value = parseArguments(call.args);
  const sendsAnything = form === 'curl' || form === 'json-rpc';
  if (!isObject(value) && !sendsAnything) throw new Error('The arguments have to be a JSON object.');
  // The command line shares the window's tokens.
  const loggedIn = call.loggedIn && form !== 'wirelens';
  const subject = subjectOf({ ...call, args: compact(call.args), loggedIn }, withSecrets);
  const text = WRITERS[form](subject, shell);
  return form === 'json-rpc'
    ? { text, variables: [], notes: [] }
    : { text, variables: subject.variables, notes: notesOn(subject, form) };
}

function firstUnsafeInteger(json: string): string | undefined {
  let found: string | undefined;
  eachToken(json, (start, end) => {
    const token = json.slice(start, end);
    if (/^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token))) found = token;
    return found !== undefined;
  });
  return found;
}

function notesOn({ server, args, protocolVersion }: Subject, form: SnippetForm): string[] {
  const rounded = form === 'typescript' && firstUnsafeInteger(args);
  const isProgram = form === 'typescript' || form === 'python';
  return [
    rounded && `JavaScript rounds ${clip(rounded, 40)}, so the server gets another number.`,
    form === 'python' && isModern(protocolVersion) && 'It needs version 2 of the mcp package.',
    isProgram && server.tls && 'The server’s TLS settings are left out.',
    server.envFile && `The variables in ${server.envFile} are left out.`,
    form === 'wirelens' &&
      server.login &&
      'The authorization settings are left out. To use them, put --server NAME in place of --url.',
  ].filter((note): note is string => typeof note === 'string' && note !== '');
}
