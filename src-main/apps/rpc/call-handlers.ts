import { stripVTControlCharacters } from 'node:util';
import type { callProcedures, CallView } from '@shared/api/calls';
import type { Handlers } from '@shared/api/procedure';
import { clip } from '@shared/format';
import { indent, replaceAt } from '@shared/json/text';
import { dig } from '@shared/json/values';
import { declaresApps, viewUriOf } from '@shared/mcp-apps/definitions';
import { describeError } from '@shared/messages';
import type { ServerConfig } from '@shared/server-config';
import { callParams } from '../../connect/client/call-params';
import type { Conversation } from '../../connect/client/conversation';
import { applyLogLevel } from '../../connect/client/log-level';
import { rawTemplates } from '../../connect/client/raw-templates';
import { textOf } from '../../recording/store/payload';
import { partOf } from '../../recording/store/recording';
import type { Flow } from '../../recording/flows/flow';
import { flowAt, flowOf, latestFlows, taskFlows } from '../../recording/flows/flows';
import { connectionState } from '../../recording/flows/peer';
import { stderrSeqsOf } from '../../recording/flows/stderr';
import { listedItem, recordedViewRead } from '../../recording/flows/view-resource';
import { lastEvent } from '../../recording/store/summaries';
import { LiveSession } from './live-session';
import type { Workspace } from './workspace';

const CALLS_SHOWN = 50;
const STDERR_SHOWN = { lines: 300, lineLength: 2000 };

export function callHandlers(workspace: Workspace): Handlers<typeof callProcedures> {
  const ready = (session: string): Promise<Conversation> => workspace.live(session).connection.ready();
  const ifLive = (session: string): LiveSession | undefined => {
    const found = workspace.session(session);
    return found instanceof LiveSession ? found : undefined;
  };
  const appViewOf = (session: string, flow: Flow): string | undefined => {
    if (flow.method !== 'tools/call' || flow.fromView) return undefined;
    const uri = viewUriOf(listedItem(flow.recording, 'tools', flow.name)?.value);
    if (uri === undefined) return undefined;
    const isShown = ifLive(session)
      ? declaresApps(connectionState(flow.recording).peer?.clientCapabilities)
      : recordedViewRead(flow, uri);
    return isShown ? uri : undefined;
  };
  const viewOf = (session: string, flow: Flow): CallView => ({
    seq: flow.seq,
    t: flow.t,
    method: flow.method,
    name: flow.name || undefined,
    outcome: flow.outcome,
    message: flow.interruption?.message,
    response: flow.responsePlace,
    duration: flow.durationMs,
    progress: flow.progress,
    rounds: flow.rounds.length - 1,
    task: flow.task,
    deadline: ifLive(session)?.connection.conversation?.calls.get(flow.seq)?.deadline.at,
    beforeRestart: (lastEvent(flow.recording, 'opening')?.seq ?? 0) > flow.seq,
    view: appViewOf(session, flow),
    fromView: flow.fromView || undefined,
  });
  const newest = (session: string, flows: Iterable<Flow>, name?: string): CallView[] => {
    const views: CallView[] = [];
    let hasOwn = false;
    for (const flow of flows) {
      if (name !== undefined && flow.name !== name) continue;
      // However often a view calls its own tool, the call that it shows stays in the list.
      if (views.length < CALLS_SHOWN || !flow.fromView) views.push(viewOf(session, flow));
      hasOwn ||= !flow.fromView;
      if (views.length >= CALLS_SHOWN && hasOwn) break;
    }
    return views;
  };
  const adjust = (session: string, change: Partial<ServerConfig>): void => {
    const { connection } = workspace.live(session);
    connection.server = { ...connection.server, ...change };
    workspace.changed(`calls:${session}`);
  };

  return {
    async call({ session, ...request }) {
      const conversation = await ready(session);
      const { seq } = conversation.call(request.method, callParams(conversation, request));
      workspace.live(session).editLoop.lastCall = request;
      return seq;
    },
    calls: ({ session, method, name }) =>
      newest(session, latestFlows(workspace.session(session).recording, method), name),
    callView({ session, seq }) {
      const flow = flowAt(workspace.session(session).recording, seq);
      return flow && viewOf(session, flow);
    },
    callArguments({ session, seq }) {
      const request = workspace.session(session).recording.message(seq);
      return request && partOf(request, 'params', 'arguments');
    },
    callStderr({ session, seq }) {
      const { recording } = workspace.session(session);
      const flow = flowAt(recording, seq);
      const seqs = flow ? stderrSeqsOf(flow) : [];
      const lines = seqs.slice(-STDERR_SHOWN.lines).flatMap((each) => {
        const record = recording.read(each);
        if (record?.type !== 'stderr') return [];
        return clip(stripVTControlCharacters(textOf(record)).trimEnd(), STDERR_SHOWN.lineLength);
      });
      return { lines, omitted: seqs.length - lines.length };
    },
    cancel: ({ session, seq }) => workspace.live(session).connection.conversation?.calls.get(seq)?.cancel(),
    tasks: ({ session }) => newest(session, taskFlows(workspace.session(session).recording)),

    inputRequests: ({ session }) =>
      [...(ifLive(session)?.inputRequests.values() ?? [])].map(({ id, method, params, seq }) => {
        const flow = flowOf(workspace.session(session).recording, seq);
        const call =
          flow?.from === 'client'
            ? { seq: flow.seq, method: flow.method, name: flow.name || undefined }
            : undefined;
        return { id, method, params, seq, call };
      }),
    respondToInput({ session, id, result }) {
      if (result !== undefined) JSON.parse(result);
      workspace.live(session).inputRequests.get(id)?.respond(result);
    },

    controls({ session }) {
      const { logLevel, roots = [] } = ifLive(session)?.connection.server ?? {};
      return { logLevel, roots };
    },
    async setLogLevel({ session, level }) {
      await applyLogLevel(await ready(session), level);
      adjust(session, { logLevel: level });
    },
    async setRoots({ session, roots }) {
      adjust(session, { roots });
      const { status, conversation } = workspace.live(session).connection;
      const announces = dig(conversation?.peer?.clientCapabilities, 'roots', 'listChanged') === true;
      if (status === 'ready' && announces)
        await conversation?.sender.notify('notifications/roots/list_changed');
    },
    async ping({ session }) {
      const call = (await ready(session)).call('ping');
      const { field, value, response } = await call.outcome;
      if (field === 'error') throw new Error(`The server refused the ping: ${describeError(value)}`);
      return response.t - (workspace.session(session).recording.read(call.seq)?.t ?? 0);
    },

    rawTemplate({ session, method }) {
      const { server, conversation } = workspace.live(session).connection;
      const templates = rawTemplates(server, conversation?.sender.protocolVersion);
      const params = templates.get(method ?? '');
      const isNotification = method?.startsWith('notifications/');
      const text =
        method &&
        params &&
        (isNotification
          ? JSON.stringify({ jsonrpc: '2.0', method, params })
          : conversation?.sender.compose(method, params));
      return { methods: [...templates.keys()], text: text && indent(text) };
    },
    sendRaw: async ({ session, text, headers }) => (await ready(session)).sendRaw(text, headers).sent.seq,
    resendText({ session, seq }) {
      const { recording, connection } = workspace.live(session);
      const { record, parsed } = recording.arrival(seq) ?? {};
      if (record?.type !== 'frame') throw new Error('Only a frame can be sent again.');
      let json = parsed?.json;
      if (json === undefined) return textOf(record);
      for (const { kind, path } of parsed?.messages ?? []) {
        if (kind !== 'request') continue;
        const id = String(connection.nextId());
        json = replaceAt(
          replaceAt(json, [...path, 'id'], id),
          [...path, 'params', '_meta', 'progressToken'],
          id,
        );
      }
      return (parsed?.prefix ?? '') + json;
    },
    restartBare: ({ session }) => workspace.live(session).start({ bare: true }),
  };
}
