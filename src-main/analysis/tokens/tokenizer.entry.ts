import { parentPort } from 'node:worker_threads';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

/** A server's "<|endoftext|>" is text like any other. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };

parentPort?.on('message', (texts: string[]) =>
  parentPort?.postMessage(texts.map((text) => countTokens(text, AS_TEXT))),
);
