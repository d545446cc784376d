import { isObject, tryParse } from '@shared/json/values';
import type { InputHandler } from '../../connect/client/input-handling';
import { UsageError } from './errors';
import { hasTerminal, warn } from './terminal';

/** Gives the `--answer`s in order. After them a terminal asks, and a pipe declines. */
export function inputHandlerFor(given: string[]): InputHandler {
  const wrong = given.find((text) => !isObject(tryParse(text)));
  if (wrong !== undefined)
    throw new UsageError(`--answer takes a JSON object, such as {"action":"decline"}. It got: ${wrong}`);
  const answers = [...given];
  let previous: Promise<unknown> = Promise.resolve();
  return async (question, signal) => {
    // Servers ask for roots at any moment, which must not use up an answer meant for something else.
    if (question.method === 'roots/list') {
      const position = answers.findIndex((text) => isRoots(text));
      return position === -1 ? undefined : answers.splice(position, 1)[0];
    }
    const position = answers.findIndex((text) => !isRoots(text));
    if (position !== -1) return answers.splice(position, 1)[0];
    if (!hasTerminal()) {
      warn(`note: Declined the server’s ${question.method}. To answer it, pass --answer JSON.`, 'yellow');
      return undefined;
    }
    const answer = previous.then(async () => (await import('./interview')).interview(question, signal));
    previous = answer.catch(() => {});
    return answer;
  };
}

function isRoots(text: string): boolean {
  return 'roots' in (tryParse(text) as object);
}
