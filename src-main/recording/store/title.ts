import { clip } from '@shared/format';
import { asString, dig } from '@shared/json/values';
import type { RecordingHeader } from '@shared/records';
import { META } from '@shared/protocol-versions';
import { parseRecordedFrame } from './indexer';
import { RecordingReader } from './reader';

/** A host says who it is in its first frames. */
const FRAMES_SEARCHED = 20;

/** A tap's recording goes by its host and its server, any other by its server. */
export function titleOf({ source, server }: RecordingHeader, clientInfo?: unknown): string {
  if (source === 'mock') return `Mock of ${server.name}`;
  if (source === 'session') return `Session with ${server.name}`;
  const host = asString(dig(clientInfo, 'title')) || asString(dig(clientInfo, 'name'));
  return source === 'tap' && host ? `${clip(host, 60)} → ${server.name}` : server.name;
}

/** Reads the start of a file alone. Without `settled`, a host may yet name itself. Throws a `RecordingError`. */
export async function readTitle(
  path: string,
): Promise<{ header: RecordingHeader; title: string; settled: boolean }> {
  const reader = await RecordingReader.open(path);
  const { header } = reader;
  let clientInfo: unknown;
  let left = header.source === 'tap' ? FRAMES_SEARCHED : 0;
  try {
    if (left > 0)
      await reader.next((record) => {
        if (left === 0 || record.type !== 'frame' || record.from !== 'client') return;
        const params = parseRecordedFrame(record).messages[0]?.value.params;
        clientInfo = dig(params, 'clientInfo') ?? dig(params, '_meta', META.clientInfo);
        left = clientInfo ? 0 : left - 1;
      });
  } finally {
    await reader.file.close();
  }
  return { header, title: titleOf(header, clientInfo), settled: left === 0 || reader.position < reader.size };
}
