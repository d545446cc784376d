import { z } from 'zod';
import { LIST_KINDS } from '../lists';
import { seq, session, takes } from './procedure';

export interface ListItem {
  /** The name, URI or template that requests use; empty if the item has none. */
  key: string;
  name: string;
  title?: string;
  /** Its start only. */
  description?: string;
  readOnly?: boolean;
  destructive?: boolean;
  /** 2025-11-25: whether the tool runs as a task. */
  taskSupport?: 'optional' | 'required';
  /** MCP Apps: the URI of the tool's view, and who may call the tool where that is not everyone. */
  view?: string;
  callers?: string;
  /** In bytes. */
  size: number;
  /** What is wrong with it, with the JSON path. */
  problem?: string;
  /** Why a conforming client must leave it out. */
  excluded?: string;
  /** Against the listing before this one. */
  change?: 'added' | 'changed';
}

export interface ListView {
  /** `absent`: it was never asked for, because the server does not declare it. */
  state: 'absent' | 'loading' | 'ready' | 'failed';
  items: ListItem[];
  /** Keys that the listing before this one had. */
  removed: string[];
  pages: number;
  /** Why it failed or stopped early. */
  problem?: string;
  ttlMs?: number;
  cacheScope?: string;
  /** The `seq` of its last response. It changes when the items may have. */
  seq?: number;
}

const kind = z.enum(LIST_KINDS);

export const catalogProcedures = {
  list: takes({ session, kind }).gives<ListView>(),
  /** Undefined for a list that is absent. */
  listCounts: takes({ session }).gives<Partial<Record<z.infer<typeof kind>, number>>>(),
  /** The exact JSON text of the item at this position. */
  listItem: takes({ session, kind, position: z.number().int().nonnegative() }).gives<string | undefined>(),
  /** By position. `seq` is the list's, so that a new list is a new request. */
  toolTokens: takes({ session, seq }).gives<(number | null)[]>(),
  refreshList: takes({ session, kind }).gives(),
  complete: takes({
    session,
    kind: z.enum(['templates', 'prompts']),
    key: z.string(),
    argument: z.string(),
    value: z.string(),
    /** The other arguments so far. */
    context: z.record(z.string(), z.string()),
  }).gives<{ values: string[]; more: boolean }>(),
  /** Subscribed URIs, each with the `seq` of its last update notice, if any. Topic `calls`. */
  subscriptions: takes({ session }).gives<{ uri: string; updated?: number }[]>(),
  subscribe: takes({ session, uri: z.string(), on: z.boolean() }).gives(),
};
