import { EXPORT_FORMATS, type exportProcedures, type RedactionChoice } from '@shared/api/export';
import type { Handlers } from '@shared/api/procedure';
import { FORMATS } from '../../workflows/export/formats';
import { hasHttp } from '../../workflows/export/har';
import { knownSecrets } from '../../workflows/export/known-secrets';
import { writeOutput } from '../../workflows/export/output-file';
import { previewRedaction, redacted, type RedactionRules } from '../../workflows/export/redaction';
import { type Source, sourceOf } from '../../workflows/export/source';
import { fileNameOf } from '../../recording/store/library';
import { OpenedRecording } from '../../recording/store/opened-recording';
import { LiveSession } from './live-session';
import type { Workspace } from './workspace';

export function exportHandlers(workspace: Workspace): Handlers<typeof exportProcedures> {
  const knownTo = (id: string): Promise<RedactionRules['known']> => {
    const session = workspace.session(id);
    const live = session instanceof LiveSession ? session.connection.server : undefined;
    return knownSecrets(session.recording.header.server, live);
  };
  const sourceFor = async (session: string, redaction?: RedactionChoice): Promise<Source> => {
    const { recording } = workspace.session(session);
    if (recording instanceof OpenedRecording) await recording.load();
    const source = sourceOf(recording);
    return redaction ? redacted(source, { ...redaction, known: await knownTo(session) }) : source;
  };

  return {
    exportFormats: ({ session }) =>
      EXPORT_FORMATS.filter((format) => format !== 'har' || hasHttp(workspace.session(session).recording)),
    redactionPreview: async ({ session, patterns }) =>
      previewRedaction(await sourceFor(session), { patterns, known: await knownTo(session) }),
    async exportToFile({ session, format, redaction }) {
      const { header, annotations, path: input } = workspace.session(session).recording;
      const { extension, write } = FORMATS[format];
      const name = fileNameOf(annotations.name ?? header.server.name);
      const defaultName = `${name}${redaction ? '-redacted' : ''}${extension}`;
      const path = await workspace.host.chooseToSave({ title: 'Export the recording', defaultName });
      if (path !== undefined) await writeOutput(path, write(await sourceFor(session, redaction)), input);
      return path;
    },
    async exportToCollector({ session, redaction, ...collector }) {
      const { sendToCollector } = await import('../../workflows/export/collector');
      return sendToCollector(await sourceFor(session, redaction), collector);
    },
  };
}
