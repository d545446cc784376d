import type { RecordingOutline } from '@shared/api/recordings';
import { clip, plural } from '@shared/format';
import { isError } from '@shared/outcome';
import { hasSuggestedName, nameInServerInfo } from '@shared/server-name';
import { visible } from '@shared/visible';
import type { Recording } from '../store/recording';
import { titleOf } from '../store/title';
import { latestFlows } from './flows';
import { connectionState } from './peer';

const CALLS = ['tools/call', 'resources/read', 'prompts/get'];

/** Tells a recording from others of its server: `tracker · create_issue`, or `tracker · 14 calls`. */
export function outlineOf(recording: Recording): RecordingOutline {
  const { header } = recording;
  const { peer, status } = connectionState(recording);
  const ownName = hasSuggestedName(header.server) ? nameInServerInfo(peer?.serverInfo) : undefined;
  const server = { ...header.server, name: ownName ?? header.server.name };

  const names = new Set<string>();
  let count = 0;
  let failed = status === 'failed';
  for (const method of CALLS)
    for (const { name, outcome } of latestFlows(recording, method)) {
      count++;
      if (names.size < 2) names.add(name);
      failed ||= isError(outcome) || outcome === 'timeout';
    }
  const [only] = names.size === 1 ? names : [];
  const idle = status === 'failed' ? 'failed' : 'no calls';
  const calls = only ? visible(clip(only, 80)) : count > 0 ? plural(count, 'call') : idle;
  // A check's calls are its probes, which are meant to fail.
  const isCheck = header.source === 'check';
  return {
    title: `${titleOf({ ...header, server }, peer?.clientInfo)} · ${isCheck ? 'check' : calls}`,
    failed: isCheck ? !peer : failed,
  };
}
