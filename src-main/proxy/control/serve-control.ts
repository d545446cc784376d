import type { Handlers } from '@shared/api/procedure';
import { FILE_OWNER } from '@shared/intercept/state';
import type { Link } from '../../platform/control/link';
import { type ControlServer, serveControl } from '../../platform/control/serve';
import type { Interceptor } from '../intercept/interceptor';
import type { TrafficLog } from '../listen/traffic-log';
import type { ProxyListener, proxyProcedures } from './procedures';

/** Lets the window and `wirelens held` reach a tap's or a mock's interceptor. */
export function serveProxyControl(interceptor: Interceptor, log: TrafficLog): Promise<ControlServer> {
  // Short, since it is the first half of a held frame's id.
  const name = crypto.randomUUID().slice(0, 6);
  return serveControl<typeof proxyProcedures, ProxyListener>('proxy', name, async () => ({
    procedures: (await import('./procedures')).proxyProcedures,
    handlersFor: (link) => handlersFor(link, interceptor, log),
  }));
}

function handlersFor(
  { remote, closed }: Link<ProxyListener>,
  interceptor: Interceptor,
  log: TrafficLog,
): Handlers<typeof proxyProcedures> {
  const self = crypto.randomUUID();
  // One notice for each state that was given out, so that a client which has stalled gets no pile of them.
  let isUpToDate = false;
  const stopListening = interceptor.onChange(() => {
    if (isUpToDate) void remote.changed.asEvent();
    isUpToDate = false;
  });
  closed.addEventListener('abort', () => {
    stopListening();
    interceptor.clearRules(self);
  });
  return {
    state() {
      isUpToDate = true;
      return {
        recording: log.path,
        rules: interceptor.rules().map(({ owner, rule, applied }) => ({
          rule,
          applied,
          from: owner === self ? 'caller' : owner === FILE_OWNER ? 'file' : 'other',
        })),
        held: interceptor.held(),
      };
    },
    heldText: ({ id }) => interceptor.heldText(id),
    setRules: ({ rules }) => (closed.aborted ? undefined : interceptor.setRules(self, rules)),
    resume: ({ id, text }) => interceptor.resume(id, text),
    respond: ({ id, text }) => interceptor.respond(id, text),
    drop: ({ id }) => interceptor.drop(id),
  };
}
