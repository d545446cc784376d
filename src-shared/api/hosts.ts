import { z } from 'zod';
import type { HostIssue, HostReport, HostStatus, ResultReport } from '../host-report';
import type { Headline } from '../host-summary';
import { seq, session, takes } from './procedure';

export type HostName = Pick<HostReport, 'id' | 'label' | 'kind'>;

export interface HostColumn
  extends HostName, Pick<HostReport, 'basis' | 'version' | 'model' | 'status' | 'tokens'> {
  /** It comes from a run of the user's own copy, and not from the profile. */
  ran: boolean;
}

export interface HostCell {
  status: HostStatus;
  /** A few words, such as `dropped`, `same` or `nothing known`. */
  label: string;
  /** It is lost only because of another tool, or of the list's length. */
  bystander?: boolean;
}

export interface HostRow {
  name: string;
  /** In the server's list. The instructions have none. */
  position?: number;
  /** One for each column. */
  cells: HostCell[];
}

export interface HostTable {
  headline: Headline;
  columns: HostColumn[];
  /** The worst first. */
  rows: HostRow[];
  /** How many rows are left out. */
  more: number;
}

export interface HostCellDetail {
  issues: HostIssue[];
  /** What `sent` and `seen` are. */
  subject: 'definition' | 'result' | 'instructions';
  sent: string;
  /** Null if the model gets nothing. */
  seen: string | null;
  tokens: number | null;
}

export interface HostLosses {
  headline: Headline;
  /** The tools that are the cause of a loss, each with the hosts' labels. */
  tools: [name: string, hosts: string[]][];
}

/** `result` is absent where nothing is known. Its `seen` may be only the start. */
export type HostResult = HostName & Pick<HostReport, 'basis'> & { result?: ResultReport; clipped: boolean };

const choice = {
  session,
  /** The ids of the hosts to leave out. */
  hidden: z.array(z.string()),
  /** The server's name in the host's configuration, if it is not the session's. */
  as: z.string().min(1).optional(),
};

/** Each that gives undefined does so while the tools have not been listed in full. */
export const hostProcedures = {
  hostNames: takes({}).gives<HostName[]>(),
  /** Topic `calls`. */
  hostTable: takes(choice).gives<HostTable | undefined>(),
  hostCell: takes({ ...choice, host: z.string(), position: z.number().int().nonnegative().optional() }).gives<
    HostCellDetail | undefined
  >(),
  /** Of the definitions alone. Topic `lists`. */
  hostLosses: takes(choice).gives<HostLosses | undefined>(),
  /** `seq` is the call's. */
  hostResults: takes({ ...choice, seq }).gives<HostResult[]>(),
  /** Starts nothing. `plan` says what a run would. */
  installedHosts: takes({}).gives<{
    hosts: { id: string; label: string; command: string }[];
    plan: string;
  }>(),
  /** Its report takes the profile's place until the list changes. */
  runHost: takes({ ...choice, host: z.string() }).gives(),
};
