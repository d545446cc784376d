import type { catalogProcedures } from '@shared/api/catalog';
import type { Handlers } from '@shared/api/procedure';
import { dig, textsIn } from '@shared/json/values';
import { LIST_KINDS } from '@shared/lists';
import { describeError } from '@shared/messages';
import { toolTokens } from '../../analysis/tokens/count';
import { catalogOf } from '../../recording/flows/list-view';
import { LiveSession } from './live-session';
import type { Workspace } from './workspace';

export function catalogHandlers(workspace: Workspace): Handlers<typeof catalogProcedures> {
  return {
    list: ({ session, kind }) => catalogOf(workspace.session(session).recording, kind).view,
    listCounts({ session }) {
      const views = LIST_KINDS.map(
        (kind) => [kind, catalogOf(workspace.session(session).recording, kind).view] as const,
      );
      return Object.fromEntries(
        views.filter(([, view]) => view.state !== 'absent').map(([kind, view]) => [kind, view.items.length]),
      );
    },
    listItem: ({ session, kind, position }) =>
      catalogOf(workspace.session(session).recording, kind).items[position]?.text,
    toolTokens: ({ session }) => toolTokens(catalogOf(workspace.session(session).recording, 'tools').items),
    async refreshList({ session, kind }) {
      const { connection, watcher } = workspace.live(session);
      await connection.ready();
      await watcher.refresh(kind);
    },
    async complete({ session, kind, key, argument, value, context }) {
      const conversation = await workspace.live(session).connection.ready();
      const takesContext =
        (conversation.sender.protocolVersion ?? '') >= '2025-06-18' && Object.keys(context).length > 0;
      const outcome = await conversation.call('completion/complete', {
        ref: kind === 'prompts' ? { type: 'ref/prompt', name: key } : { type: 'ref/resource', uri: key },
        argument: { name: argument, value },
        context: takesContext ? { arguments: context } : undefined,
      }).outcome;
      if (outcome.field === 'error') throw new Error(describeError(outcome.value));
      const values = textsIn(dig(outcome.value, 'completion', 'values'));
      return { values, more: dig(outcome.value, 'completion', 'hasMore') === true };
    },
    subscriptions({ session }) {
      const found = workspace.session(session);
      return found instanceof LiveSession
        ? [...found.watcher.subscriptions].map(([uri, updated]) => ({ uri, updated }))
        : [];
    },
    async subscribe({ session, uri, on }) {
      const { connection, watcher } = workspace.live(session);
      await watcher.subscribe(await connection.ready(), uri, on);
      workspace.changed(`calls:${session}`);
    },
  };
}
