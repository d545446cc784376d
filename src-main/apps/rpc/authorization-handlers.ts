import type { authorizationProcedures } from '@shared/api/authorization';
import type { Handlers } from '@shared/api/procedure';
import { indent } from '@shared/json/text';
import { methodOf } from '@shared/authorization-steps';
import type { Authorization } from '../../connect/auth/authorization';
import { AuthorizationError } from '../../connect/auth/authorization-error';
import { claimsText, factsOf } from '../../connect/auth/token-facts';
import { loginOf } from '../../analysis/present/authorization';
import { LiveSession } from './live-session';
import type { Workspace } from './workspace';

/** A step that fails is in the recording, which is where the window shows it. */
function unlessRecorded(error: unknown): void {
  if (!(error instanceof AuthorizationError)) throw error;
}

export function authorizationHandlers(workspace: Workspace): Handlers<typeof authorizationProcedures> {
  const loginAt = (session: string): Authorization => {
    const { login } = workspace.live(session).connection;
    if (!login) throw new Error('This server takes no authorization.');
    return login;
  };
  return {
    login({ session: id }) {
      const session = workspace.session(id);
      const view = loginOf(session.recording);
      const login = session instanceof LiveSession ? session.connection.login : undefined;
      if (!login) return view;
      const { grant } = login.tokens;
      const claims = claimsText(login.accessToken ?? '');
      const fixed = methodOf(login.server.login) === 'token';
      return {
        steps: view.steps,
        token: fixed ? view.token : grant && factsOf(grant),
        claims: claims && indent(claims),
        control: fixed ? 'fixed' : 'oauth',
      };
    },
    async logIn({ session: id, stepwise }) {
      const session = workspace.live(id);
      const { connection, loginGuide } = session;
      loginGuide.goOn(stepwise);
      await loginAt(id)
        .logIn()
        .then(() => {
          if (connection.status === 'failed' || connection.status === 'closed') session.start();
        }, unlessRecorded);
    },
    continueAuthorization: ({ session, stepwise }) => workspace.live(session).loginGuide.goOn(stepwise),
    cancelAuthorization: ({ session }) => loginAt(session).cancel(),
    refreshToken: ({ session }) => loginAt(session).tokens.renew().catch(unlessRecorded),
    expireToken: ({ session }) => loginAt(session).tokens.expire(),
    async logOut({ session }) {
      await loginAt(session).tokens.logOut();
    },
  };
}
