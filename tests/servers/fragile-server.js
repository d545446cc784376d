// Tools that each fail in one way for some arguments. The command line names those to offer.
import { NO_RESPONSE, notify, RpcError, serveLines, textResult, toolHandlers } from './line-server.js';

const ok = textResult('ok');
const refusal = { ...textResult('Bad arguments.'), isError: true };
const isCount = (value, least, most) => Number.isInteger(value) && value >= least && value <= most;
const tool = (properties, run, rest) => ({
  annotations: { readOnlyHint: true },
  inputSchema: { type: 'object', properties, required: Object.keys(properties).slice(0, 1) },
  run,
  ...rest,
});
const count = (minimum, maximum) => ({ type: 'integer', minimum, maximum });
const text = { type: 'string' };

function die(message) {
  process.stderr.write(`${message}\n`, () => process.exit(1));
  return NO_RESPONSE;
}

const tools = {
  sound: tool({ n: count(0, 9) }, ({ n }) => (isCount(n, 0, 9) ? ok : refusal)),
  lax: tool({ n: count(0, 9) }, () => ok),
  refusing: tool({ id: text }, () => refusal),
  page: tool({ query: text, limit: count(1, 7321), exact: { type: 'boolean' } }, ({ limit }) =>
    limit === 7321 ? die('RangeError: no such page') : ok,
  ),
  threshold: tool({ n: { type: 'integer' }, label: text }, ({ n }) => {
    if (Number.isInteger(n) && n >= 1234) throw new Error('overflow');
    return ok;
  }),
  caught: tool({ words: { type: 'array', items: text } }, ({ words }) =>
    words?.length === 0
      ? { ...textResult("Cannot read properties of undefined (reading 'trim')"), isError: true }
      : ok,
  ),
  strict: tool({ n: count(0, 9) }, ({ n }) => {
    if (!isCount(n, 0, 9)) throw new RpcError(-32602, 'Invalid params');
    return ok;
  }),
  hang: tool({ n: count(0, 9) }, ({ n }) => (n === 9 ? NO_RESPONSE : ok)),
  endless: tool({ n: count(0, 9) }, ({ n }, { params }) => {
    if (n !== 9) return ok;
    let progress = 0;
    const { progressToken } = params['_meta'];
    setInterval(() => notify('notifications/progress', { progressToken, progress: ++progress }), 20);
    return NO_RESPONSE;
  }),
  ratio: tool(
    { n: count(0, 9) },
    ({ n }) => (isCount(n, 0, 9) ? { ...ok, structuredContent: { ratio: 1 / n } } : refusal),
    {
      outputSchema: { type: 'object', properties: { ratio: { type: 'number' } } },
    },
  ),
  chatty: tool({ text }, (args) => {
    if (typeof args.text === 'string' && args.text.includes('\n')) console.log('splitting lines');
    return ok;
  }),
  late: tool({ n: count(0, 500) }, ({ n }) => {
    if (n === 500) setTimeout(() => die('Unhandled rejection'), 30);
    return ok;
  }),
  pattern: tool(
    {
      a: { type: 'string', pattern: '^(a+)+$', examples: [`${'a'.repeat(60)}!`] },
      b: { type: 'string', pattern: '^[^\\s\\S]$' },
      c: { type: 'string', pattern: '^(x{99999}){99999}$' },
    },
    () => ok,
  ),
  write: tool({ n: count(0, 9) }, () => ok, { annotations: {} }),
  delete_all: tool({}, () => ok),
};

serveLines(toolHandlers(Object.fromEntries(process.argv.slice(2).map((name) => [name, tools[name]]))));
