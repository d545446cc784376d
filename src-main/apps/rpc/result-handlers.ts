import { writeFile } from 'node:fs/promises';
import type { Input } from '@shared/api';
import type { Handlers } from '@shared/api/procedure';
import type { resultProcedures } from '@shared/api/results';
import { checkOutput } from '../../analysis/present/check-output';
import { fileNameFor } from '../../analysis/present/file-name';
import { FrameValue } from '../../analysis/present/frame-value';
import { resultView } from '../../analysis/present/result-view';
import type { Workspace } from './workspace';

const PIECE_BYTES = 2 * 1024 * 1024;
const TYPES = { text: 'text/plain', json: 'application/json', base64: 'application/octet-stream' };

export function resultHandlers(workspace: Workspace): Handlers<typeof resultProcedures> {
  /** The part whose pieces are being fetched, so that it is decoded once. */
  let decoded: { key: string; bytes: Buffer } | undefined;

  const frameOf = (session: string, seq: number): string => {
    const found = workspace.session(session).recording.message(seq);
    if (!found) throw new Error(`Frame ${seq} holds no message.`);
    return found.json;
  };
  const bytesOf = ({ session, seq, path, encoding }: Input<'saveResultPart'>): Buffer =>
    FrameValue.at(frameOf(session, seq), path).bytes(encoding);

  return {
    result: ({ session, seq, path, method, scale }) => resultView(frameOf(session, seq), path, method, scale),
    checkOutput: ({ session, seq, path, schema }) => checkOutput(frameOf(session, seq), path, schema),

    resultBytes({ offset, ...part }) {
      const key = JSON.stringify(part);
      const bytes = decoded?.key === key ? decoded.bytes : bytesOf(part);
      if (offset + PIECE_BYTES < bytes.length) decoded = { key, bytes };
      else if (decoded?.key === key) decoded = undefined;
      // A copy, because a view would send the whole buffer behind it.
      return new Uint8Array(bytes.subarray(offset, offset + PIECE_BYTES));
    },

    async saveResultPart(part) {
      const defaultName = fileNameFor(part.uri, part.mimeType ?? TYPES[part.encoding]);
      const file = await workspace.host.chooseToSave({ title: 'Save', defaultName });
      if (file !== undefined) await writeFile(file, bytesOf(part));
      return file;
    },
  };
}
