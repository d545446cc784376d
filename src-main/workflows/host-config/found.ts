import type { Variable } from '@shared/import-source';
import type { ServerConfig } from '@shared/server-config';

/** An entry has `server` or `problem`. */
export interface Found {
  name: string;
  server?: ServerConfig;
  problem?: string;
  disabled?: boolean;
  notes: string[];
  /** What the file declares that the user may set. */
  variables?: Variable[];
}
