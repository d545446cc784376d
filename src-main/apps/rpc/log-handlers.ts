import { writeFile } from 'node:fs/promises';
import type { logProcedures } from '@shared/api/log';
import type { Handlers } from '@shared/api/procedure';
import { bytesPage } from '../../analysis/log/bytes-page';
import { exactBytes, logDetail, recordText } from '../../analysis/log/detail';
import { Log } from '../../analysis/log/log';
import { prepareSearch } from '../../analysis/log/search/text-search';
import type { Recording } from '../../recording/store/recording';
import type { Workspace } from './workspace';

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
    logPage: ({ session, filter, mode, start, count }) =>
      logOf(session).view(filter, mode).page(start, count),
    logFind: ({ session, filter, mode, seq, step }) => logOf(session).view(filter, mode).find(seq, step),
    logTimeline: ({ session }) => logOf(session).timeline.read(),
    logValues: ({ session }) => logOf(session).values(),
    prepareSearch: ({ session }) => prepareSearch(recordingOf(session)),
    logDetail: ({ session, seq }) => logDetail(recordingOf(session), seq),
    recordText: ({ session, seq }) => recordText(recordingOf(session), seq),
    recordBytes: ({ session, seq, page, as }) => bytesPage(exactBytes(recordingOf(session), seq), page, as),
    copyRecord: ({ session, seq }) =>
      workspace.host.copyText(exactBytes(recordingOf(session), seq).toString()),

    async saveRecord({ session, seq }) {
      const bytes = exactBytes(recordingOf(session), seq);
      const defaultName = `record-${seq}.${/^[{[]/.test(bytes.toString('latin1', 0, 1)) ? 'json' : 'txt'}`;
      const file = await workspace.host.chooseToSave({ title: 'Save the exact bytes', defaultName });
      if (file !== undefined) await writeFile(file, bytes);
    },
  };
}
