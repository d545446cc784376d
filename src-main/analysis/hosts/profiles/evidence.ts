import type { Basis, Evidence } from '@shared/host-report';

const known =
  (basis: Basis) =>
  (source: string, version: string | null = null, date = '2026-12-29'): Evidence => ({
    basis,
    source,
    version,
    date,
  });

export const measured = known('measured');
export const read = known('source');
export const retold = known('reported');

/** `issue` is on GitHub, as in `owner/name#12`. `date` is the report's own, and without it the day that it was read. */
export const reported = (issue: string, date?: string, version?: string): Evidence =>
  retold(`https://github.com/${issue.replace('#', '/issues/')}`, version, date);
