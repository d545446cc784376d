// What a command asks of a server, in a form that can also be sent to a session.
import { type Api, takes } from '@shared/api/procedure';
import { LIST_KINDS } from '@shared/lists';
import type { TransportKind } from '@shared/transport-kind';
import { z } from 'zod';
import type { Outcome } from '../../connect/client/outcome';
import type { ListedItem } from '../../recording/flows/listing';

export interface ServerFacts {
  transport: TransportKind;
  protocolVersion?: string;
  /** Exact JSON, as is `capabilities`. */
  serverInfo?: string;
  capabilities?: string;
  instructions?: string;
  ended: boolean;
}

export interface ListOutcome {
  items: ListedItem[];
  problem?: string;
  /** The exact error, if the first page was refused. */
  error?: string;
}

export interface CallOutcome extends Pick<Outcome, 'field' | 'value'> {
  /** Exact. */
  text: string;
}

export const operationProcedures = {
  info: takes({}).gives<ServerFacts>(),
  list: takes({ kind: z.enum(LIST_KINDS) }).gives<ListOutcome>(),
  request: takes({
    method: z.enum(['tools/call', 'resources/read', 'prompts/get']),
    name: z.string().optional(),
    uri: z.string().optional(),
    /** JSON text. */
    args: z.string().optional(),
    task: z.boolean().optional(),
  }).gives<CallOutcome>(),
  /** The responses are exact frames. */
  send: takes({ base64: z.string(), headers: z.record(z.string(), z.string().nullable()) }).gives<{
    responses: string[];
    failed: boolean;
  }>(),
};

export type Operations = Api<typeof operationProcedures>;
