// What hosts, model APIs and clients make of a server's tools and results.

/** From best to worst. */
export const HOST_STATUSES = ['ok', 'altered', 'rejected'] as const;
export type HostStatus = (typeof HOST_STATUSES)[number];

export const worstStatus = (parts: { status: HostStatus }[]): HostStatus =>
  HOST_STATUSES.findLast((status) => parts.some((part) => part.status === status)) ?? 'ok';

/** `measured`: the program was run. `source`: its code or reference was read. `reported`: a user said so. */
export type Basis = 'measured' | 'source' | 'reported';

export interface Evidence {
  basis: Basis;
  source: string;
  /** Null where the source names none. */
  version: string | null;
  /** When it was measured or read, as YYYY-MM-DD. */
  date: string;
}

/** `list` is the list as a whole: its pages, its length and what makes it fail. */
export const ASPECTS = ['list', 'names', 'descriptions', 'schemas', 'instructions', 'results'] as const;
export type Aspect = (typeof ASPECTS)[number];

export interface HostIssue extends Evidence {
  rule: string;
  status: Exclude<HostStatus, 'ok'>;
  /** From the tool's definition or the result, such as `$.inputSchema.properties.tags`. */
  path: string;
  message: string;
  fix: string;
}

export interface SeenTool {
  name: string;
  description: string;
  /** Exact JSON text, and `null` if the host sends no schema. */
  inputSchema: string;
}

export interface ToolReport {
  name: string;
  status: HostStatus;
  /** Null if the model does not get the tool. With the status `ok`, the server asked for that. */
  seen: SeenTool | null;
  tokens: number | null;
  issues: HostIssue[];
}

export interface ResultReport {
  /** The request's. */
  seq: number;
  tool: string;
  status: HostStatus;
  /** The text that the model gets. Null if nothing of the call reaches it. */
  seen: string | null;
  tokens: number | null;
  issues: HostIssue[];
}

export interface HostReport {
  id: string;
  label: string;
  kind: 'host' | 'api' | 'client';
  version: string | null;
  /** The model that it was measured with, for a host that treats other models differently. */
  model?: string;
  basis: Basis;
  /** The worst of its issues, tools and results. */
  status: HostStatus;
  /** Of the tools and instructions that are sent. Null if they were not counted. */
  tokens: number | null;
  /** Nothing is known about these, and the status says nothing of them. Unknown results are not listed. */
  unknown: Aspect[];
  /** As the model gets them. */
  instructions: string | null;
  /** About the list as a whole and the instructions. */
  issues: HostIssue[];
  tools: ToolReport[];
  results: ResultReport[];
}
