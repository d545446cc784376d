// What the host does for each request of a view.
import { writeFile } from 'node:fs/promises';
import { isMarkedDestructive } from '@shared/annotations';
import { clip, formatBytes } from '@shared/format';
import { RawJson } from '@shared/json/exact';
import { indent, textAt } from '@shared/json/text';
import { asArray, asString, dig, isObject } from '@shared/json/values';
import { openableLink } from '@shared/links';
import { callersOf } from '@shared/mcp-apps/definitions';
import { VIEW_LIMITS } from '@shared/mcp-apps/sandbox';
import { describeError } from '@shared/messages';
import { visible } from '@shared/visible';
import { fileNameFor } from '../../analysis/present/file-name';
import { listedItem } from '../../recording/flows/view-resource';
import { Refusal, type ViewResponse, type ViewRequest } from './view-channel';
import type { ViewSession } from './view-session';

type Handler = (view: ViewSession, request: ViewRequest) => Promise<ViewResponse> | ViewResponse;

const DONE = { result: {} };
const INVALID_PARAMS = -32602;
const LONGEST_SHOWN = 4000;
const MESSAGES_SHOWN = 20;
const MOST_FILES = 10;

const shown = (text: string): string => visible(clip(text, LONGEST_SHOWN), '\n\t');

/** Content blocks and structured content, as a person would read them. */
function textOfContent(params: unknown): string {
  const content = dig(params, 'content');
  // The specification shows a message's content as one block, and the SDK sends a list.
  const blocks = (isObject(content) ? [content] : asArray(content)).map(
    (block) => asString(dig(block, 'text')) ?? `[${asString(dig(block, 'type')) ?? 'unknown'} block]`,
  );
  const structured = dig(params, 'structuredContent');
  return shown([...blocks, ...(structured ? [JSON.stringify(structured, null, 2)] : [])].join('\n'));
}

const forward: Handler = async (view, { method, text, signal }) => {
  const { field, text: outcome } = await view.toServer(method, text, signal);
  return field === 'result' ? { result: new RawJson(outcome) } : { error: new RawJson(outcome) };
};

const callTool: Handler = async (view, request) => {
  const name = asString(dig(request.params, 'name')) ?? '';
  const tool = listedItem(view.recording, 'tools', name)?.value;
  if (!tool || !callersOf(tool).includes('app')) {
    const why = tool ? 'whose visibility has no "app"' : 'which the server does not list';
    const message = `The view called ${JSON.stringify(clip(name, 200))}, ${why}.`;
    view.problem({ event: 'refused', tool: clip(name, 200), message });
    throw new Refusal(message, INVALID_PARAMS);
  }
  if (!view.server.offline && isMarkedDestructive(tool)) {
    const detail = shown(indent(textAt(request.text, ['arguments']) ?? '{}', 2 * LONGEST_SHOWN));
    const wish = `call ${visible(clip(name, 200))}, which is marked destructive`;
    await view.ask({ wish, action: 'Call', risky: true, detail }, request.signal);
  }
  return forward(view, request);
};

async function openLink(view: ViewSession, url: unknown, signal: AbortSignal): Promise<void> {
  const link = openableLink(asString(url) ?? '');
  if (!link || link.length > LONGEST_SHOWN)
    throw new Refusal('Invalid URL: only https: links, and http: links to this computer, are opened.');
  await view.ask({ wish: 'open a link', action: 'Open in browser', link }, signal);
  await view.desktop.openLink(link);
}

async function contentsOf(view: ViewSession, block: unknown, signal: AbortSignal): Promise<unknown> {
  if (dig(block, 'type') !== 'resource_link') return dig(block, 'resource');
  const { field, value } = await view.toServer(
    'resources/read',
    JSON.stringify({ uri: dig(block, 'uri') }),
    signal,
  );
  if (field === 'error') throw new Refusal(describeError(value));
  return asArray(dig(value, 'contents'))[0];
}

async function download(view: ViewSession, block: unknown, signal: AbortSignal): Promise<void> {
  if (/^https?:/i.test(asString(dig(block, 'uri')) ?? '')) return openLink(view, dig(block, 'uri'), signal);
  const contents = await contentsOf(view, block, signal);
  const [uri, mimeType = 'application/octet-stream', text, blob] = ['uri', 'mimeType', 'text', 'blob'].map(
    (key) => asString(dig(contents, key)),
  );
  if (text === undefined && blob === undefined)
    throw new Refusal('A file needs text or a blob.', INVALID_PARAMS);
  const bytes = text === undefined ? Buffer.from(blob ?? '', 'base64') : Buffer.from(text);
  const defaultName = fileNameFor(uri, mimeType);
  await view.ask({ wish: `save ${defaultName} (${formatBytes(bytes.length)})`, action: 'Save…' }, signal);
  const file = await view.desktop.chooseToSave({ title: 'Save the view’s file', defaultName });
  if (file === undefined) throw new Refusal('Denied by the user.');
  await writeFile(file, bytes);
}

const HANDLERS = new Map<string, Handler>(
  Object.entries<Handler>({
    ping: () => DONE,
    'ui/initialize': (view, { params }) => ({ result: view.initialize(params) }),
    'tools/call': callTool,
    'tools/list': forward,
    'prompts/list': forward,
    'resources/list': forward,
    'resources/templates/list': forward,
    'resources/read': forward,

    'ui/open-link': (view, { params, signal }) => openLink(view, dig(params, 'url'), signal).then(() => DONE),
    async 'ui/download-file'(view, { params, signal }) {
      const files = asArray(dig(params, 'contents'));
      if (files.length === 0 || files.length > MOST_FILES)
        throw new Refusal(`contents has to be a list of 1 to ${MOST_FILES} files.`, INVALID_PARAMS);
      for (const block of files) await download(view, block, signal);
      return DONE;
    },
    'ui/message'(view, { params }) {
      const text = textOfContent(params);
      if (!text) throw new Refusal('Invalid message format: it has no content.', INVALID_PARAMS);
      view.show({ chat: [...view.state.chat, text].slice(-MESSAGES_SHOWN) });
      return DONE;
    },
    'ui/update-model-context'(view, { params }) {
      view.show({ modelContext: textOfContent(params) || undefined });
      return DONE;
    },
    'ui/request-display-mode'(view, { params }) {
      view.changeContext({ displayMode: view.state.modes.find((mode) => mode === dig(params, 'mode')) });
      return { result: { mode: view.state.displayMode } };
    },
    'ui/set-view-state'(view, { text }) {
      const state = textAt(text, ['state']) ?? '';
      if (!/^(\{|null$)/.test(state)) throw new Refusal('state has to be an object or null.', INVALID_PARAMS);
      if (Buffer.byteLength(state) > VIEW_LIMITS.stateBytes)
        throw new Refusal(`The state is over ${VIEW_LIMITS.stateBytes} bytes.`, INVALID_PARAMS);
      view.saved.state = state;
      return DONE;
    },
  }),
);

export async function respondToView(view: ViewSession, request: ViewRequest): Promise<ViewResponse> {
  const handler = HANDLERS.get(request.method);
  if (!handler) throw new Refusal('Method not found', -32601);
  return handler(view, request);
}
