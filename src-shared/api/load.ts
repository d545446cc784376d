import { z } from 'zod';
import { LOAD_LIMITS, type LoadFinding, type LoadReport, type LoadSample } from '../load';
import { session, takes } from './procedure';

export interface LoadView {
  tool: string;
  calls: number;
  samples: LoadSample[];
  /** Once the run is over. */
  report?: LoadReport;
  findings?: LoadFinding[];
}

const count = (most: number): z.ZodOptional<z.ZodNumber> => z.number().int().min(1).max(most).optional();

export const loadProcedures = {
  /** Resolves once it has begun. A tool that is not read-only needs `confirmed`. */
  startLoad: takes({
    session,
    tool: z.string(),
    args: z.string(),
    concurrency: count(LOAD_LIMITS.concurrency),
    rate: z.number().positive().max(LOAD_LIMITS.calls).optional(),
    seconds: z.number().positive().max(LOAD_LIMITS.seconds).optional(),
    calls: count(LOAD_LIMITS.calls),
    confirmed: z.boolean(),
  }).gives(),
  /** The session's latest run. Topic `calls`. */
  load: takes({ session }).gives<LoadView | undefined>(),
  stopLoad: takes({ session }).gives(),
};
