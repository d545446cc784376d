// How to authorize at one server. docs/login.md explains each setting.
import { z } from 'zod';
import { LOGIN_METHODS } from './authorization-steps';

const CLIENT_AUTH_METHODS = ['client_secret_basic', 'client_secret_post', 'none'] as const;

const text = z.string().optional();

export const loginSettingsSchema = z.object({
  /** Without it: `token` where there is one, else `browser`. */
  method: z.enum(LOGIN_METHODS).optional(),
  /** The bearer token, the JWT of `jwt-bearer`, or the ID token of `enterprise`. */
  token: text,
  clientId: text,
  clientSecret: text,
  /** A PEM private key, with which the client signs a JWT in place of a secret. */
  clientKeyFile: text,
  clientKeyId: text,
  clientAuth: z.enum(CLIENT_AUTH_METHODS).optional(),
  clientMetadataUrl: text,
  redirectUri: text,
  scope: text,
  /** `none` leaves the parameter out. */
  resource: text,
  issuer: text,
  /** Where the authorization server's metadata is, in place of its well-known addresses. */
  issuerMetadataUrl: text,
  authorizationEndpoint: text,
  tokenEndpoint: text,
  registrationEndpoint: text,
  /** Added to authorization and token requests. */
  params: z.record(z.string(), z.string()).optional(),
  dpop: z.boolean().optional(),
  /** Goes on where the metadata does not mention PKCE. */
  assumePkce: z.boolean().optional(),
  /** How long the browser may take. */
  waitSeconds: z.number().positive().max(86_400).optional(),
  idpTokenEndpoint: text,
  idpClientId: text,
  idpClientSecret: text,
});
export type AuthorizationSettings = z.infer<typeof loginSettingsSchema>;
