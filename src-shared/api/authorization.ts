import { z } from 'zod';
import type { AuthorizationOffer, AuthorizationStep, TokenFacts } from '../authorization-steps';
import type { OAuthEntry } from '../records';
import { session, takes } from './procedure';

/** What an authorization that is under way waits for. */
export type AuthorizationWait =
  | ({ for: 'consent' } & AuthorizationOffer)
  | { for: 'step'; step: AuthorizationStep }
  /** `problem` says why no browser opened. */
  | { for: 'browser'; url: string; problem?: string }
  | { for: 'response'; step: AuthorizationStep };

/** One HTTP request of a step, with its secrets masked. */
export interface AuthorizationExchange {
  seq: number;
  method: string;
  url: string;
  status?: number;
  /** The start of each body. */
  sent?: string;
  received?: string;
}

export interface RecordedStep extends Omit<OAuthEntry, 'type' | 'requests' | 'token'> {
  seq: number;
  exchanges: AuthorizationExchange[];
}

export interface AuthorizationView {
  /** The newest authorization, and what has happened to its token since. */
  steps: RecordedStep[];
  token?: TokenFacts;
  /** A JWT's claims as JSON text. They are not recorded, so only a live session has them. */
  claims?: string;
  /** `fixed`: the token is in the settings. Undefined for a recording, or a server that takes no authorization. */
  control?: 'oauth' | 'fixed';
}

const stepwise = z.boolean();

export const authorizationProcedures = {
  login: takes({ session }).gives<AuthorizationView>(),
  /** Begins an authorization, and afterwards connects if the session is not connected. */
  logIn: takes({ session, stepwise }).gives(),
  /** Lets an authorization that waits for consent or at a step go on. */
  continueAuthorization: takes({ session, stepwise }).gives(),
  cancelAuthorization: takes({ session }).gives(),
  refreshToken: takes({ session }).gives(),
  expireToken: takes({ session }).gives(),
  logOut: takes({ session }).gives(),
};
