import { writeFile } from 'node:fs/promises';
import { CALL_METHODS } from '@shared/api/calls';
import type { logProcedures } from '@shared/api/log';
import type { Handlers } from '@shared/api/procedure';
import { bytesPage } from '../../analysis/log/bytes-page';
import { exactBytes, logDetail, recordText } from '../../analysis/log/detail';
import { Log } from '../../analysis/log/log';
import { prepareSearch } from '../../analysis/log/search/text-search';
import { flowAt, latestFlows } from '../../recording/flows/flows';
import type { Recording } from '../../recording/store/recording';
import { requestToCopy } from '../../workflows/snippets/request';
import { snippetOf } from '../../workflows/snippets/snippet';
import { callToCopy } from './edit-loop-handlers';
import type { Workspace } from './workspace';

/** A view's HTML and its requests come by themselves, and do not take the detail pane from the call. */
function latestOwnCall(recording: Recording, method: string): number {
  for (const flow of latestFlows(recording, method))
    if (!flow.fromView && !flow.name.startsWith('ui://')) return flow.seq;
  return 0;
}

export function logHandlers(workspace: Workspace): Handlers<typeof logProcedures> {
  const logs = new WeakMap<Recording, Log>();
  const recordingOf = (session: string): Recording => workspace.session(session).recording;
  const logOf = (session: string): Log => {
    const recording = recordingOf(session);
    const log = logs.get(recording) ?? new Log(recording, () => workspace.changed(`log:${session}`));
    logs.set(recording, log);
    return log;
  };

  return {
    logPage: ({ session, filter, mode, start, count, folded }) =>
      logOf(session).view(filter, mode).page(start, count, folded),
    logFind: ({ session, filter, mode, seq, step, folded }) =>
      logOf(session).view(filter, mode).find(seq, step, folded),
    logTimeline: ({ session }) => logOf(session).timeline.read(),
    logValues: ({ session }) => logOf(session).values(),
    prepareSearch: ({ session }) => prepareSearch(recordingOf(session)),
    latestCall: ({ session }) =>
      Math.max(...CALL_METHODS.map((method) => latestOwnCall(recordingOf(session), method))) || undefined,
    logDetail: ({ session, seq, filter }) => logDetail(recordingOf(session), seq, filter),
    recordText: ({ session, seq, filter }) => recordText(recordingOf(session), seq, filter),
    recordBytes: ({ session, seq, page, as }) => bytesPage(exactBytes(recordingOf(session), seq), page, as),
    copyRecord: ({ session, seq }) =>
      workspace.host.copyText(exactBytes(recordingOf(session), seq).toString()),

    requestCommand({ session, seq, form, shell }) {
      const flow = flowAt(recordingOf(session), seq);
      if (!flow) throw new Error(`#${seq} is not a request.`);
      const { tool, args, frame } = requestToCopy(flow);
      const call = { ...callToCopy(workspace.session(session), tool, args), frame };
      return snippetOf(call, { form, shell, withSecrets: false });
    },

    async saveRecord({ session, seq }) {
      const bytes = exactBytes(recordingOf(session), seq);
      const defaultName = `record-${seq}.${/^[{[]/.test(bytes.toString('latin1', 0, 1)) ? 'json' : 'txt'}`;
      const file = await workspace.host.chooseToSave({ title: 'Save the exact bytes', defaultName });
      if (file !== undefined) await writeFile(file, bytes);
    },
  };
}
