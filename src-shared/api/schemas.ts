import { z } from 'zod';
import type { JsonPath } from '../json/text';
import { takes } from './procedure';

export interface Problem {
  /** Where the value is, or for a missing property where it would be. */
  path: JsonPath;
  /** Reads on from the path: `must be a string, not a number`. */
  message: string;
}

export interface Validation {
  problems: Problem[];
  /** `format` mismatches, where the dialect does not assert them. */
  warnings?: Problem[];
  /** Why the value could not be checked, as a sentence. */
  unchecked?: string;
}

export const schemaProcedures = {
  /** Both are JSON text. */
  validate: takes({ schema: z.string(), value: z.string() }).gives<Validation>(),
};
