import { isObject, tryParse } from '@shared/json/values';
import type { InputHandler } from '../../connect/client/input-handling';
import { UsageError } from './errors';
import { hasTerminal, warn } from './terminal';

/** Gives the `--answer`s in order. After them a terminal asks, and a pipe declines. */
export function inputHandlerFor(given: string[]): InputHandler {
  const wrong = given.find((text) => !isObject(tryParse(text)));
  if (wrong !== undefined)
    throw new UsageError(`--answer takes a JSON object, such as {"action":"decline"}. It got: ${wrong}`);
  const results = [...given];
  let previous: Promise<unknown> = Promise.resolve();
  return async (request, signal) => {
    // Servers ask for roots at any moment, which must not use up a result meant for something else.
    if (request.method === 'roots/list') {
      const position = results.findIndex((text) => isRoots(text));
      return position === -1 ? undefined : results.splice(position, 1)[0];
    }
    const position = results.findIndex((text) => !isRoots(text));
    if (position !== -1) return results.splice(position, 1)[0];
    if (!hasTerminal()) {
      warn(`note: Declined the server’s ${request.method}. To respond to it, pass --answer JSON.`, 'yellow');
      return undefined;
    }
    const result = previous.then(async () =>
      (await import('./input-prompts')).promptForInput(request, signal),
    );
    previous = result.catch(() => {});
    return result;
  };
}

function isRoots(text: string): boolean {
  return 'roots' in (tryParse(text) as object);
}
