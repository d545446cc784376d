import { text } from 'node:stream/consumers';
import { EXPORT_FORMATS, type exportProcedures, type RedactionChoice } from '@shared/api/export';
import type { Handlers } from '@shared/api/procedure';
import { FORMATS } from '../../workflows/export-formats';
import { hasHttp } from '../../workflows/export/har';
import { knownSecrets } from '../../workflows/export/known-secrets';
import { writeOutput } from '../../workflows/export/output-file';
import type { RedactionRules } from '../../workflows/export/redaction';
import { type Source, sourceOf } from '../../workflows/export/source';
import { readSettings } from '../../platform/settings/settings';
import { fileNameOf } from '../../recording/store/library';
import { OpenedRecording } from '../../recording/store/opened-recording';
import { LiveSession } from './live-session';
import type { Workspace } from './workspace';

/** Its rules are too large to load with the window. */
const loadRedaction = (): Promise<typeof import('../../workflows/export/redaction')> =>
  import('../../workflows/export/redaction');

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
    if (!redaction) return source;
    return (await loadRedaction()).redacted(source, { ...redaction, known: await knownTo(session) });
  };

  return {
    exportFormats: ({ session }) =>
      EXPORT_FORMATS.filter((format) => format !== 'har' || hasHttp(workspace.session(session).recording)),
    redactionPreview: async ({ session, patterns }) =>
      (await loadRedaction()).previewRedaction(await sourceFor(session), {
        patterns,
        known: await knownTo(session),
      }),
    async exportToFile({ session, format, redaction, filter }) {
      const { recording, findings } = workspace.session(session);
      const { header, annotations, path: input } = recording;
      const { extension, write } = FORMATS[format];
      const name = fileNameOf(annotations.name ?? header.server.name);
      const defaultName = `${name}${redaction ? '-redacted' : ''}${extension}`;
      const path = await workspace.host.chooseToSave({ title: 'Export the recording', defaultName });
      if (path === undefined) return undefined;
      const rules = format === 'test' ? { ...redaction, known: await knownTo(session) } : undefined;
      const source = await sourceFor(session, rules ? undefined : redaction);
      await writeOutput(path, write(source, { findings, filter, rules, file: path }), input);
      return path;
    },
    async bugReport({ session, seq }) {
      const { recording, findings } = workspace.session(session);
      if (!recording.read(seq)) throw new Error(`The recording has no record ${seq}.`);
      const source = await sourceFor(session, { patterns: (await readSettings()).redactPatterns, keep: [] });
      return text(FORMATS.md.write(source, { findings, seq }));
    },
    async exportToCollector({ session, redaction, ...collector }) {
      const { sendToCollector } = await import('../../workflows/export/collector');
      return sendToCollector(await sourceFor(session, redaction), collector);
    },
  };
}
