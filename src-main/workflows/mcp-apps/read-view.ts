import { dig, isObject } from '@shared/json/values';
import { readCsp, withoutNetwork } from '@shared/mcp-apps/csp';
import { VIEW_MIME_TYPE } from '@shared/mcp-apps/definitions';
import { type Permission, PERMISSIONS, type SandboxContents } from '@shared/mcp-apps/sandbox';
import { describeError } from '@shared/messages';
import type { Flow } from '../../recording/flows/flow';
import { recordedViewRead, viewResourceIn } from '../../recording/flows/view-resource';
import type { ViewServer } from './view-server';

/** Fetches a call's view, with what its sandbox may allow. Throws an Error that says why there is none. */
export async function readView(
  call: Flow,
  uri: string,
  server: ViewServer,
  signal: AbortSignal,
): Promise<{ contents: SandboxContents; ui: unknown }> {
  const response = server.offline
    ? recordedViewRead(call, uri)?.response
    : await server.request('resources/read', JSON.stringify({ uri }), signal);
  if (!response) throw new Error(`The recording does not have ${uri}.`);
  if (response.field === 'error') throw new Error(`${uri} cannot be read: ${describeError(response.value)}`);
  const resource = viewResourceIn(call.recording, uri, response.value);
  if (!resource) throw new Error(`${uri} has no text and no blob.`);
  const { html, ui, mimeType } = resource;
  if (mimeType !== VIEW_MIME_TYPE)
    throw new Error(
      `${uri} has ${mimeType ? `the MIME type ${mimeType}` : 'no MIME type'}. A view needs ${VIEW_MIME_TYPE}.`,
    );
  const allowed = server.offline ? undefined : ui;
  const permissions = (Object.keys(PERMISSIONS) as Permission[]).filter((key) =>
    isObject(dig(allowed, 'permissions', key)),
  );
  const csp = readCsp(dig(ui, 'csp'));
  return { ui, contents: { html, permissions, csp: server.offline ? withoutNetwork(csp) : csp } };
}
