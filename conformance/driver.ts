// The client that the suite runs: Wirelens's own Connection, used as a person would use it.
// It is given the server's URL, and for a few scenarios what the person is to do. It knows nothing of the protocol.
import { writeFileSync } from 'node:fs';
import { RawJson } from '@shared/json/exact';
import { textAt } from '@shared/json/text';
import type { JsonObject } from '@shared/json/values';
import { declares, type ListKind, LISTS } from '@shared/lists';
import type { AuthorizationSettings } from '@shared/authorization-settings';
import { defaultsFor, exampleFor } from '@shared/schema/examples';
import { serverConfigSchema } from '@shared/server-config';
import { skillFrom } from '@shared/skills';
import { Connection } from '../src-main/connect/client/connection';
import { homePath } from '../src-main/platform/home';
import { LiveRecording } from '../src-main/recording/store/live-recording';
import { catalogOf } from '../src-main/recording/flows/list-view';
import { readSkill } from '../src-main/workflows/probe/read-skill';

/** What the suite tells the person: credentials, and sometimes which calls to make. */
type Context = Record<string, string | undefined> & { toolCalls?: JsonObject[] };
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}') as Context;
const task = process.env.WIRELENS_CONFORMANCE_TASK;

function loginSettings(): AuthorizationSettings {
  const keyFile = homePath('client.pem');
  if (context.private_key_pem) writeFileSync(keyFile, context.private_key_pem);
  return {
    method: context.idp_id_token ? 'enterprise' : context.valid_jwt ? 'jwt-bearer' : undefined,
    token: context.idp_id_token ?? context.valid_jwt,
    clientId: context.client_id,
    clientSecret: context.client_secret,
    clientKeyFile: context.private_key_pem && keyFile,
    issuer: context.issuer,
    idpTokenEndpoint: context.idp_token_endpoint,
    idpClientId: context.idp_client_id,
    clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
    redirectUri: 'http://127.0.0.1:0/callback',
  };
}

const server = serverConfigSchema.parse({
  name: 'conformance',
  url: process.argv.at(-1),
  protocol: process.env.MCP_CONFORMANCE_PROTOCOL_VERSION,
  login: loginSettings(),
});
const recording = new LiveRecording(server, { path: homePath('traffic.wirelens') });
const connection = new Connection(server, {
  recording,
  // Accepts a form as the window first shows it.
  onInputRequest: async ({ params }) =>
    `{"action":"accept","content":${defaultsFor(textAt(params, ['requestedSchema']) ?? '{}')}}`,
  // The suite's login pages redirect at once, so `fetch` will do for a browser.
  loginGuide: { offer: async () => {}, openBrowser: (url) => void fetch(url).catch(console.error) },
});

/** The items that the window would offer. */
async function listed(kind: ListKind): Promise<{ key: string; text: string }[]> {
  await connection.list(kind);
  const { view, items } = catalogOf(recording, kind);
  return view.items.flatMap(({ key, excluded }, at) =>
    excluded ? [] : { key, text: items[at]?.text ?? '' },
  );
}

/** Pastes the first tool's schema, as its definition shows it, into the arguments of the second. */
function echoedSchema([source, echo]: { key: string; text: string }[]): JsonObject {
  const schema = new RawJson(textAt(source?.text ?? '{}', ['inputSchema']) ?? '{}');
  return { name: echo?.key, arguments: { schema } };
}

try {
  const conversation = await connection.open();
  const { capabilities = {} } = conversation.peer ?? {};
  const tools = await listed('tools');
  const examples = tools.map(({ key, text }) => ({
    name: key,
    arguments: new RawJson(exampleFor(textAt(text, ['inputSchema']) ?? '{}')),
  }));
  for (const call of context.toolCalls ?? (task === 'echo-schema' ? [echoedSchema(tools)] : examples))
    await connection.request('tools/call', call);
  if (declares(capabilities, LISTS.skills))
    for (const { text } of await listed('skills'))
      if (task === 'read-skills') await readSkill(conversation, skillFrom(JSON.parse(text)));
  if (capabilities.resources)
    for (const { key } of await listed('resources')) await connection.request('resources/read', { uri: key });
  if (capabilities.prompts)
    for (const { key } of await listed('prompts')) await connection.request('prompts/get', { name: key });
} catch (error) {
  console.error(error);
  process.exitCode = 1;
} finally {
  await connection.close();
  await recording.close();
}
