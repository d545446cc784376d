import { readFileSync } from 'node:fs';
import type { AuthorizationGuide } from '../../../src-main/connect/auth/authorization';
import { SavedAuthorizations } from '../../../src-main/connect/auth/saved-authorizations';
import type { AuthorizationSettings } from '../../../src-shared/authorization-settings';
import type { ServerConfig } from '../../../src-shared/server-config';
import type { Quirky } from '../../servers/oauth/quirky';
import { client } from '../../support/connection';
import { browse } from '../../support/login';
import { tempDir } from '../../support/temp';
import { beforeEach } from 'vitest';

// Authorizations are saved by URL, and ports come round again.
beforeEach(() => void (process.env.WIRELENS_HOME = tempDir()));

/** A client whose user agrees to every authorization. */
export function visitor(
  { config }: Quirky,
  login: AuthorizationSettings = {},
  guide: Partial<AuthorizationGuide> = {},
  more: Partial<ServerConfig> = {},
) {
  const offers: unknown[] = [];
  const opened: string[] = [];
  const loginGuide: AuthorizationGuide = {
    offer: async (offer) => void offers.push(offer),
    openBrowser(url) {
      opened.push(url);
      browse(url).catch(() => {});
    },
    ...guide,
  };
  const made = client({ ...config, ...more, login: { ...config.login, ...login } }, { loginGuide });
  return {
    ...made,
    offers,
    opened,
    steps: () =>
      made.ofType('oauth').map(({ step, outcome }) => (outcome === 'ok' ? step : `${step} ${outcome}`)),
    failure: () =>
      made.connection.open().then(
        () => Promise.reject(new Error('It connected.')),
        (error) => error.failure,
      ),
    saved: () => new SavedAuthorizations(new URL(config.url)).read(),
    file() {
      made.recording.flush();
      return readFileSync(made.recording.path, 'utf8');
    },
  };
}
