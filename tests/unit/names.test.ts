import { expect, test } from 'vitest';
import { hasSuggestedName, nameInServerInfo } from '@shared/server-name';
import { shortenPaths } from '../../src-renderer/app/session/short-paths';

test.each([
  ['/usr/bin/node /home/me/orders/build/index.js --port 1', 'node …/build/index.js --port 1'],
  ['C:\\nodejs\\node.exe C:\\Users\\me\\orders\\main.js', 'node.exe …\\orders\\main.js'],
  ['uv run --project=/home/me/code/orders main.py', 'uv run --project=…/code/orders main.py'],
  ['npx -y @scope/server /tmp/a/b', 'npx -y @scope/server /tmp/a/b'],
  ['https://example.com/a/b/c/d/mcp', 'https://example.com/a/b/c/d/mcp'],
])('the header shortens %s', (whole, short) => {
  expect(shortenPaths(whole)).toBe(short);
});

test('only a name that was made from the command gives way to serverInfo', () => {
  const server = { command: 'node', args: ['orders/index.js'] };
  const given = ['orders', 'orders 2', 'my orders'].filter((name) => !hasSuggestedName({ ...server, name }));
  expect(given).toEqual(['my orders']);
});

test("a server's own name is short and has no control characters", () => {
  expect([{}, { name: 7 }, { name: ' ' }].map(nameInServerInfo)).toEqual([undefined, undefined, undefined]);
  expect(nameInServerInfo({ name: 'a\u001b[2J\u202eb' })).not.toMatch(/\p{C}/u);
  expect(nameInServerInfo({ name: 'x'.repeat(5000) }).length).toBeLessThan(70);
});
