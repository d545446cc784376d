import { z } from 'zod';
import type { JsonPath } from '../json/text';
import { LIMITS } from '../limits';
import { seq, session, takes } from './procedure';

/** The start of a text that may be too long to draw. */
export interface Excerpt {
  text: string;
  clipped: boolean;
}

/** A value in a frame. `text` and `base64` are strings to decode; `json` is taken as it stands. */
export interface Part {
  path: JsonPath;
  encoding: 'text' | 'base64' | 'json';
  /** In bytes, once decoded. */
  size: number;
}

export interface JsonPart extends Excerpt {
  part: Part;
}

export type BlockContent =
  /** `json` is the same text indented, if it is a JSON object or array. */
  | { kind: 'text'; part: Part; text: Excerpt; json?: Excerpt }
  | { kind: 'image' | 'audio' | 'binary'; part: Part }
  | { kind: 'link'; uri: string; name?: string; description?: string }
  | { kind: 'malformed'; problem: string; json: JsonPart };

export type Block = BlockContent & {
  uri?: string;
  mimeType?: string;
  /** Who says it, in a prompt. */
  role?: string;
  /** Exact JSON text. */
  annotations?: string;
};

/** A response laid out for reading. Everything in it is cut from the frame's text, never written afresh. */
export interface ResultView {
  blocks: Block[];
  /** How many more blocks there are. */
  omitted: number;
  structured?: JsonPart;
  isError: boolean;
  error?: { code: string; message: string; data?: JsonPart };
  /** Where 2025-11-25's error -32042 sends the user before the request can succeed. */
  pages: { message: string; url: string }[];
  /** A prompt's. */
  description?: string;
  ttlMs?: string;
  cacheScope?: string;
  /** What is wrong with the result's shape. */
  problem?: string;
  raw: JsonPart;
}

export interface OutputCheck {
  problems: string[];
  /** `format` mismatches, where the dialect does not assert them. */
  warnings?: string[];
  /** Why it could not be checked. */
  unchecked?: string;
}

const path = z.array(z.union([z.string(), z.number()]));
const response = { session, seq, path };
const part = { ...response, encoding: z.enum(['text', 'base64', 'json']) };

export const resultProcedures = {
  /** `seq` and `path` are those of `CallView.response`. */
  result: takes({
    ...response,
    method: z.string(),
    scale: z.number().int().min(1).max(LIMITS.resultScale),
  }).gives<ResultView>(),
  /** Holds a tool's `structuredContent` to its `outputSchema`, given as JSON text. */
  checkOutput: takes({ ...response, schema: z.string() }).gives<OutputCheck>(),
  /** A part comes in pieces, so that no one message stalls the window. An empty piece is the end. */
  resultBytes: takes({ ...part, offset: z.number().int().nonnegative() }).gives<Uint8Array<ArrayBuffer>>(),
  /** Asks where, and gives the file's path, or undefined if none was chosen. */
  saveResultPart: takes({ ...part, uri: z.string().optional(), mimeType: z.string().optional() }).gives<
    string | undefined
  >(),
};
