// The steps of an authorization as they are recorded. docs/login.md explains them.

export const LOGIN_METHODS = [
  'browser',
  'client-credentials',
  'token',
  'jwt-bearer',
  'enterprise',
  'none',
] as const;
export type AuthorizationMethod = (typeof LOGIN_METHODS)[number];

export const DEFAULT_REDIRECT_URI = 'http://127.0.0.1:7839/callback';

const STEP_LABELS = {
  start: 'Start',
  resource: 'Resource metadata',
  issuer: 'Authorization server',
  client: 'Client',
  authorize: 'Authorization request',
  callback: 'Callback',
  exchange: 'Identity grant',
  token: 'Token',
  saved: 'Saved authorization',
  refresh: 'Refresh',
  expire: 'Expiry',
  refused: 'Token refused',
  logout: 'Log out',
} as const;
export type AuthorizationStep = keyof typeof STEP_LABELS;

/** A recording may name a step that this version does not know. */
export function stepLabel(step: string): string {
  return Object.hasOwn(STEP_LABELS, step) ? STEP_LABELS[step as AuthorizationStep] : step;
}

/** What may be told of an access token. */
export interface TokenFacts {
  type: string;
  issuer?: string;
  scope?: string;
  audience?: string;
  /** In ISO 8601. */
  expires?: string;
  refreshable: boolean;
}

/** An authorization that waits for the user's go-ahead. */
export interface AuthorizationOffer {
  issuer: string;
  scope?: string;
  /** There is a token, but it does not reach. */
  moreScope: boolean;
}

export function methodOf({
  method,
  token,
}: { method?: AuthorizationMethod; token?: string } = {}): AuthorizationMethod {
  return method ?? (token ? 'token' : 'browser');
}

/** The token in the settings, which people paste with or without its scheme. */
export function bearerTokenOf(login: { token?: string } | undefined): string | undefined {
  return login?.token?.trim().replace(/^bearer /i, '');
}
