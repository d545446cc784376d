import type { mcpAppProcedures } from '@shared/api/mcp-apps';
import type { Handlers } from '@shared/api/procedure';
import type { ViewStage } from './view-stage';
import type { Workspace } from './workspace';

export function mcpAppHandlers(workspace: Workspace): Handlers<typeof mcpAppProcedures> {
  let loading: Promise<ViewStage> | undefined;
  const stage = (): Promise<ViewStage> =>
    (loading ??= import('./view-stage').then(({ ViewStage }) => new ViewStage(workspace)));
  return {
    openView: async (input) => (await stage()).open(input),
    fromView: async ({ view, text }) => (await stage()).running(view)?.receive(text),
    viewUpdates: async ({ view }) => (await stage()).updates(view),
    changeViewContext: async ({ view, context }) => (await stage()).running(view)?.changeContext(context),
    respondToViewAsk: async ({ view, ask, allowed }) => (await stage()).running(view)?.respond(ask, allowed),
    closeView: async ({ view, reason, teardown }) => (await stage()).close(view, reason, teardown),
    inspectView: ({ x, y }) => workspace.host.inspectAt(x, y),
  };
}
