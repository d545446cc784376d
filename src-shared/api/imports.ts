import { z } from 'zod';
import { type Dialect, HOSTS } from '../hosts';
import type { Variable } from '../import-source';
import type { TransportKind } from '../transport-kind';
import { session, takes } from './procedure';

/** One entry of a configuration. Its secrets are masked. */
export interface FoundView {
  name: string;
  target?: string;
  transport?: TransportKind;
  /** Whatever else decides what runs, such as its folder. */
  details: string[];
  problem?: string;
  disabled?: boolean;
  /** The name that it is saved under already. */
  savedAs?: string;
  notes: string[];
  variables: Variable[];
}

export interface ConfigurationView {
  host: Dialect;
  file?: string;
  servers: FoundView[];
  problem?: string;
}

export interface RegistryPage {
  servers: { name: string; title?: string; description?: string; version?: string; text: string }[];
  nextCursor?: string;
}

export interface HostTapPlan {
  host: Dialect;
  file: string;
  /** The entry is tapped already, so this change takes the tap out. */
  undoes: boolean;
  /** Whether the tap stands in for a URL. */
  bridges: boolean;
  /** The lines of a unified diff. */
  diff: string[];
  /** Stands for the change that was shown. */
  token: string;
}

const originSchema = z.union([
  z.object({ file: z.string() }),
  z.object({ text: z.string().max(1_000_000, 'The text is longer than 1 MB.') }),
]);
export type Origin = z.infer<typeof originSchema>;

const name = z.string();
const values = z.record(z.string(), z.string());

export const importProcedures = {
  /** The configurations in the hosts' usual places. Topic `servers`. */
  hostConfigurations: takes({}).gives<ConfigurationView[]>(),
  readConfiguration: takes({ origin: originSchema, values: values.optional() }).gives<ConfigurationView>(),
  /** Saves them and starts nothing. Gives, for each server in turn, why it was not saved, or null. */
  importServers: takes({
    from: z.array(z.object({ origin: originSchema, servers: z.array(z.object({ name, values })) })),
  }).gives<(string | null)[]>(),
  searchRegistry: takes({ query: z.string(), cursor: z.string().optional() }).gives<RegistryPage>(),
  /** What a session waits for before it can start. `attempt` goes up with each start. Topic `log`. */
  missingValues: takes({ session }).gives<{ variables: Variable[]; attempt: number }>(),
  /** Starts it with these. `remember` writes them into the saved server. */
  giveValues: takes({ session, values, remember: z.boolean() }).gives(),
  exportServer: takes({ name, host: z.enum(HOSTS), secrets: z.boolean() }).gives<{
    text: string;
    notes: string[];
    /** Where the host reads it. */
    file?: string;
  }>(),
  /** Changes nothing. Null for a server that came from no host's file. Topic `servers`. */
  planHostTap: takes({ name, login: z.boolean() }).gives<HostTapPlan | null>(),
  /** Makes the change that was planned, and gives the backup's path. */
  applyHostTap: takes({ name, login: z.boolean(), token: z.string() }).gives<string>(),
};
