// What a running tap or mock takes over the control channel.
import { type Api, takes } from '@shared/api/procedure';
import { interceptRules } from '@shared/intercept/rule';
import type { ProxyState } from '@shared/api/intercept';
import { z } from 'zod';

const id = z.string();

export const proxyProcedures = {
  state: takes({}).gives<ProxyState>(),
  heldText: takes({ id }).gives<string | undefined>(),
  /** They last as long as the caller's link. */
  setRules: takes({ rules: interceptRules }).gives(),
  resume: takes({ id, text: z.string().optional() }).gives(),
  respond: takes({ id, text: z.string() }).gives(),
  drop: takes({ id }).gives(),
};

export type ProxyApi = Api<typeof proxyProcedures>;

export interface ProxyListener {
  /** Its state has changed since it was last asked for. */
  changed(): void;
}
