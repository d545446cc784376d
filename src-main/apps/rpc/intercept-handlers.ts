import type { interceptProcedures } from '@shared/api/intercept';
import type { Handlers } from '@shared/api/procedure';
import { interceptRules } from '@shared/intercept/rule';
import { interceptSteps } from '../../analysis/diff/intercept-steps';
import { dial } from '../../platform/control/dial';
import { listEndpoints } from '../../platform/control/endpoints';
import { type Link, LinkClosedError } from '../../platform/control/link';
import { isSameFile } from '../../platform/same-file';
import type { ProxyApi, ProxyListener } from '../../proxy/control/procedures';
import { flowAt } from '../../recording/flows/flows';
import type { Session } from './session';
import type { Workspace } from './workspace';

type ProxyLink = Link<ProxyApi>;

/** The link to the process that writes this session's recording. The window's rules end with it. */
async function findProxy(session: Session, changed: () => void): Promise<ProxyLink | undefined> {
  const listener: ProxyListener = { changed };
  const tried = listEndpoints('proxy').map(async (endpoint) => {
    const link = await dial<ProxyApi>(endpoint, listener);
    const { recording } = (await link?.remote.state({})) ?? {};
    if (link && recording && isSameFile(recording, session.recording.path)) return link;
    link?.close();
    throw new Error('It is another one.');
  });
  const link = await Promise.any(tried).catch(() => undefined);
  link?.closed.addEventListener('abort', changed);
  return link;
}

export function interceptHandlers(workspace: Workspace): Handlers<typeof interceptProcedures> {
  const links = new WeakMap<Session, Promise<ProxyLink | undefined>>();
  const linkOf = async (id: string): Promise<ProxyLink | undefined> => {
    const session = workspace.session(id);
    if (!links.has(session))
      session.dependents.add({ close: async () => (await links.get(session))?.close() });
    // A tap that has only just started may not have been listening the last time.
    const found = Promise.resolve(links.get(session)).then(
      (known) => known ?? findProxy(session, () => workspace.changed(`intercept:${id}`)),
    );
    links.set(session, found);
    const link = await found;
    return link?.closed.aborted ? undefined : link;
  };
  const proxyOf = async (id: string): Promise<ProxyApi> => {
    const link = await linkOf(id);
    if (!link) throw new Error('The tap or mock is no longer running.');
    return link.remote;
  };
  return {
    interception: async ({ session }) =>
      (await linkOf(session))?.remote
        .state({})
        .catch((error: unknown) => (error instanceof LinkClosedError ? null : Promise.reject(error))) ?? null,
    heldText: async ({ session, id }) => (await proxyOf(session)).heldText({ id }),
    async setInterceptRules({ session, rules }) {
      const { data, error } = interceptRules.safeParse(rules);
      if (data) return void (await (await proxyOf(session)).setRules({ rules: data }));
      const [{ path = [], message = '' } = {}] = error.issues;
      return { field: path.slice(1).join(' '), message };
    },
    resumeHeld: async ({ session, id, text }) => (await proxyOf(session)).resume({ id, text }),
    respondToHeld: async ({ session, id, text }) => (await proxyOf(session)).respond({ id, text }),
    dropHeld: async ({ session, id }) => (await proxyOf(session)).drop({ id }),
    interceptSteps: ({ session, seq, count }) =>
      interceptSteps(workspace.session(session).recording, seq, count),
    responseToOverride({ session, seq }) {
      const { field, text } = flowAt(workspace.session(session).recording, seq)?.response ?? {};
      return field && text ? { field, text } : null;
    },
  };
}
