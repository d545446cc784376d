import type { Input, Output } from '@shared/api';
import type { OpenedView } from '@shared/api/mcp-apps';
import { dig } from '@shared/json/values';
import { viewUriOf } from '@shared/mcp-apps/definitions';
import { flowAt } from '../../recording/flows/flows';
import { listedItem } from '../../recording/flows/view-resource';
import { readView } from '../../workflows/mcp-apps/read-view';
import { respondToView } from '../../workflows/mcp-apps/view-requests';
import { liveServer, recordedServer, type ViewServer } from '../../workflows/mcp-apps/view-server';
import { ViewSession } from '../../workflows/mcp-apps/view-session';
import { LiveSession } from './live-session';
import type { Session } from './session';
import type { Workspace } from './workspace';

const REPLACED = 'Another view was opened.';

/** The one view that runs in the window. */
export class ViewStage {
  private current?: { name: string; opening: AbortController; view?: ViewSession; release(): void };
  /** What each call's view has saved, by the call's `seq`. */
  private readonly saved = new WeakMap<Session, Map<number, { state?: string }>>();

  constructor(private readonly workspace: Workspace) {}

  async open({
    view: name,
    session: id,
    seq,
    context,
    partialInput,
  }: Input<'openView'>): Promise<OpenedView> {
    const { host } = this.workspace;
    const session = this.workspace.session(id);
    const dependent = { close: () => this.close(name, 'The session was closed.', true) };
    if (this.current) void this.close(this.current.name, REPLACED, false);
    const current: NonNullable<typeof this.current> = (this.current = {
      name,
      opening: new AbortController(),
      release: () => session.dependents.delete(dependent),
    });
    const { signal } = current.opening;
    session.dependents.add(dependent);

    const server = await serverFor(session, seq);
    const call = flowAt(session.recording, seq, Infinity);
    const uri = call && viewUriOf(listedItem(session.recording, 'tools', call.name)?.value);
    if (!call || uri === undefined) throw new Error('This tool has no view.');
    const { contents, ui } = await readView(call, uri, server, signal);
    signal.throwIfAborted();
    const url = await host.openSandbox(contents);
    if (signal.aborted) await host.closeSandbox(url);
    signal.throwIfAborted();
    const plan = { call, uri, ui, contents, url, context, partialInput };
    current.view = new ViewSession(plan, server, host, this.savedFor(session, seq), respondToView);
    const prefersBorder = dig(ui, 'prefersBorder');
    return {
      url,
      permissions: contents.permissions,
      origins: [...new Set(Object.values(contents.csp).flat())].filter((source) => source.includes('://')),
      prefersBorder: typeof prefersBorder === 'boolean' ? prefersBorder : undefined,
      offline: server.offline,
    };
  }

  running(name: string): ViewSession | undefined {
    return this.current?.name === name ? this.current.view : undefined;
  }

  async updates(name: string): Promise<Output<'viewUpdates'>> {
    const view = this.running(name);
    if (!view) throw new Error(REPLACED);
    return { messages: await view.outbox.take(), state: view.state };
  }

  async close(name: string, reason: string, teardown: boolean): Promise<void> {
    const { current } = this;
    if (current?.name !== name) return;
    current.opening.abort();
    if (teardown) await current.view?.teardown(reason);
    else current.view?.end(reason);
    current.release();
  }

  private savedFor(session: Session, seq: number): { state?: string } {
    const all = this.saved.get(session) ?? new Map<number, { state?: string }>();
    const own = all.get(seq) ?? {};
    this.saved.set(session, all.set(seq, own));
    return own;
  }
}

/** A session that has been disconnected is a recording like any other. */
async function serverFor(session: Session, seq: number): Promise<ViewServer> {
  if (!(session instanceof LiveSession && (await session.connection.ready().catch(() => false))))
    return recordedServer(session.recording, seq);
  await session.watcher.listed;
  return liveServer(session.connection);
}
