import { z } from 'zod';
import { seq, session, takes } from './procedure';

export const EXPORT_FORMATS = ['wirelens', 'md', 'html', 'har', 'otlp', 'test'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** One value that redaction masks, wherever it stands. */
export interface MaskedValue {
  /** Stands for the value, without giving it away. */
  id: string;
  reason: 'known' | 'key' | 'shape' | 'pattern';
  /** The variable, key, kind of token or pattern. */
  label: string;
  /** Its first few characters and its length. */
  hint: string;
  count: number;
  /** The first record that holds it; none for the header and the user's notes. */
  seq?: number;
}

export interface RedactionPreview {
  masked: MaskedValue[];
  /** How many places are masked in all, those of values past the end of the list included. */
  places: number;
  notices: string[];
}

const redaction = z.object({
  /** Regular expressions. */
  patterns: z.array(z.string()),
  /** The `id` of each value to leave as it is. */
  keep: z.array(z.string()),
  /** Leaves the home and working directories as they are. */
  keepPaths: z.boolean().optional(),
});
export type RedactionChoice = z.infer<typeof redaction>;

export const exportProcedures = {
  exportFormats: takes({ session }).gives<ExportFormat[]>(),
  redactionPreview: takes({ session, patterns: z.array(z.string()) }).gives<RedactionPreview>(),
  /** Asks where to put it, and gives that path. */
  exportToFile: takes({
    session,
    format: z.enum(EXPORT_FORMATS),
    redaction: redaction.optional(),
    /** For a report: the log's filter language. */
    filter: z.string().optional(),
  }).gives<string | undefined>(),
  /** Redacted Markdown for the call that this record is part of, or else for the record alone. */
  bugReport: takes({ session, seq }).gives<string>(),
  /** Gives the number of spans sent. */
  exportToCollector: takes({
    session,
    url: z.string(),
    headers: z.record(z.string(), z.string()),
    redaction: redaction.optional(),
  }).gives<number>(),
};
