// The vocabulary takes tens of megabytes and a moment to load, so it is on a thread that ends when it is not needed.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { compact, textAt } from '@shared/json/text';
import { asString, dig } from '@shared/json/values';
import { LONGEST_COUNTED } from '@shared/tokens';
import { entryPath } from '../../platform/bundled';
import type { ListedItem } from '../../recording/flows/listing';

const IDLE_MS = 20_000;

let worker: Worker | undefined;
let idle: NodeJS.Timeout | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Starts to load the vocabulary, for a caller that has something else to wait for first. */
export function startTokenizer(): Worker {
  if (worker) return worker;
  // Flags of a program that uses the Node API, such as --input-type, can keep a worker from starting.
  worker = new Worker(entryPath('tokenizer'), { execArgv: [] }).on('error', stop);
  worker.unref();
  return worker;
}

function stop(): void {
  void worker?.terminate();
  worker = undefined;
}

async function countOnWorker(texts: string[]): Promise<number[]> {
  clearTimeout(idle);
  const thread = startTokenizer();
  thread.ref();
  thread.postMessage(texts);
  const [counts] = (await once(thread, 'message')) as [number[]];
  thread.unref();
  idle = setTimeout(stop, IDLE_MS).unref();
  return counts;
}

/** The tokens of each group of texts, or null for one with a text that is too long. Equal texts are counted once. */
export async function countTokens(groups: string[][]): Promise<(number | null)[]> {
  const texts = [...new Set(groups.flat())].filter(({ length }) => length <= LONGEST_COUNTED);
  const counting = texts.length === 0 ? Promise.resolve([]) : queue.then(() => countOnWorker(texts));
  queue = Promise.allSettled([queue, counting]).then(() => {});
  const counts = new Map((await counting).map((count, position) => [texts[position], count]));
  return groups.map((group) =>
    group.every((text) => counts.has(text))
      ? group.reduce((sum, text) => sum + (counts.get(text) ?? 0), 0)
      : null,
  );
}

/** Of what a host passes on to a model: the name, the description and the input schema, and no other field. */
export const toolTokens = (tools: ListedItem[]): Promise<(number | null)[]> =>
  countTokens(
    tools.map(({ value, text }) => [
      asString(dig(value, 'name')) ?? '',
      asString(dig(value, 'description')) ?? '',
      compact(textAt(text, ['inputSchema']) ?? ''),
    ]),
  );
