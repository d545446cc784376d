import type { editLoopProcedures } from '@shared/api/edit-loop';
import type { Handlers } from '@shared/api/procedure';
import { dig } from '@shared/json/values';
import { headerValue } from '@shared/records';
import { listCalls, removeCall, saveCall } from '../../workflows/watch/saved-calls';
import { summaries } from '../../recording/store/summaries';
import type { Recording } from '../../recording/store/recording';
import { snippetOf } from '../../workflows/snippets/snippet';
import { catalogOf, keyOf } from '../../recording/flows/list-view';
import { connectionState } from '../../recording/flows/peer';
import type { CallToCopy } from '../../workflows/snippets/subject';
import { LiveSession } from './live-session';
import type { Workspace } from './workspace';

function sendsToken(recording: Recording): boolean {
  const [request] = summaries(recording, { kinds: ['httpRequest'], newestFirst: true });
  const last = request && recording.read(request.seq);
  return (
    last?.type === 'http-request' && /^(bearer|dpop) /i.test(headerValue(last.headers, 'authorization') ?? '')
  );
}

export function editLoopHandlers(workspace: Workspace): Handlers<typeof editLoopProcedures> {
  const announce = (): void => workspace.changed('servers');
  return {
    editLoop: ({ session }) => workspace.live(session).editLoop.view(),
    changeEditLoop: ({ session, ...change }) => workspace.live(session).editLoop.change(change),
    savedCalls: listCalls,
    saveCall: ({ call }) => saveCall(call).then(announce),
    removeCall: (call) => removeCall(call).then(announce),
    callSnippet({ session: id, tool, args, form, shell, withSecrets }) {
      const session = workspace.session(id);
      const isLive = session instanceof LiveSession;
      return snippetOf(callToCopy(session, tool, args), { form, shell, withSecrets: withSecrets && isLive });
    },
  };
}

export function callToCopy(
  session: ReturnType<Workspace['session']>,
  tool: string,
  args: string,
): CallToCopy {
  const { recording } = session;
  const live = session instanceof LiveSession ? session.connection.server : undefined;
  const { transport, peer } = connectionState(recording);
  const listed = catalogOf(recording, 'tools').items.findLast((item) => keyOf(item, 'tools') === tool);
  return {
    server: live ?? { ...recording.header.server, transport: undefined },
    transport,
    protocolVersion: peer?.protocolVersion,
    tool,
    args,
    inputSchema: dig(listed?.value, 'inputSchema'),
    loggedIn: sendsToken(recording),
  };
}
