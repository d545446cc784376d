import { quoteCommandLine, splitCommandLine } from '@shared/command-line';
import { freeName, suggestName } from '@shared/server-name';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const awkward = fc.string({ unit: fc.constantFrom(...' \t\n\r"\'\\$`&|;<>=^:.aC1é{') });
const wordLists = fc
  .tuple(awkward.filter(Boolean), fc.array(awkward))
  .map(([first, rest]) => [first, ...rest]);

function words(line: string) {
  const { command, args } = splitCommandLine(line);
  return [command, ...args];
}

test.each([
  ['  node   build/index.js \n', ['node', 'build/index.js']],
  ['$ npx -y pkg', ['npx', '-y', 'pkg']],
  [`run "" '' "a b" 'c d' e\\ f`, ['run', '', '', 'a b', 'c d', 'e f']],
  [String.raw`run '{"k":"v w"}' "{\"k\":\"v\nw\"}"`, ['run', '{"k":"v w"}', String.raw`{"k":"v\nw"}`]],
  [
    String.raw`"C:\Program Files\node.exe" "C:\My Data\" x`,
    ['C:\\Program Files\\node.exe', 'C:\\My Data\\', 'x'],
  ],
  [
    String.raw`.\srv.exe C:\ \\host\share\ --dir=D:\O'Brien\$x`,
    ['.\\srv.exe', 'C:\\', '\\\\host\\share\\', "--dir=D:\\O'Brien\\$x"],
  ],
  [String.raw`node build\index.js`, ['node', 'build\\index.js']],
  ['docker run \\\n  -i \\ \r\n --rm ^\r\n a `\n b', ['docker', 'run', '-i', '--rm', 'a', 'b']],
  ['uvx pkg>=1.0 a&b https://h/?a=1&b=2 "|"', ['uvx', 'pkg>=1.0', 'a&b', 'https://h/?a=1&b=2', '|']],
])('%j splits as it was meant', (line, expected) => {
  expect(words(line)).toEqual(expected);
});

test('assignments count as environment only before the command', () => {
  expect(splitCommandLine('A=1 B="x y" C= node D=2')).toEqual({
    command: 'node',
    args: ['D=2'],
    env: { A: '1', B: 'x y', C: '' },
  });
});

test.each([
  ['node "a b', 'The " quote in "a b is never closed'],
  ['cd x && node s.js', '&& needs a shell'],
  ['node s.js|tee log', '| needs a shell'],
  ['node s.js 2>log', '2> needs a shell'],
  ['build; run', '; needs a shell'],
  ['node $(pwd)/s.js', '$( needs a shell'],
  ['cd x\nnode s.js', 'more than one line'],
  ['A=1', 'no command'],
])('%j is refused with its cause', (line, cause) => {
  expect(() => splitCommandLine(line)).toThrow(cause);
});

test('any words survive quoting and splitting', () => {
  fc.assert(
    fc.property(wordLists, (list) => void expect(words(quoteCommandLine(list))).toEqual(list)),
    { seed: 1, numRuns: 2000 },
  );
});

test('whatever is typed is refused with its cause, or splits into words that split the same again', () => {
  fc.assert(
    fc.property(awkward, (line) => {
      let list;
      try {
        list = words(line);
      } catch (error) {
        expect(error.message).toMatch(/needs a shell|never closed|more than one line|no command/);
        return;
      }
      expect(words(quoteCommandLine(list))).toEqual(list);
    }),
    { seed: 3, numRuns: 5000 },
  );
});

test.each([
  ['npx -y @modelcontextprotocol/server-everything@latest', 'everything'],
  ['uvx mcp-server-git --repository .', 'git'],
  ['node /home/me/orders/build/index.js', 'orders'],
  ['node build/index.js', 'index'],
  [String.raw`C:\Python\python.exe C:\src\weather\server.py`, 'weather'],
  ['docker run -i --rm -e TOKEN ghcr.io/acme/tickets:1.2', 'tickets'],
  ['npx --token hunter2 notes', 'notes'],
  ['node', 'node'],
])('%s is named %s', (line, name) => {
  expect(suggestName(splitCommandLine(line))).toBe(name);
});

test.each([
  ['https://me:pw@mcp.example.com/mcp', 'example.com'],
  ['http://127.0.0.1:3001/mcp', '127.0.0.1:3001'],
  ['unix:///run/orders.sock', 'orders'],
])('%s is named %s', (url, name) => {
  expect(suggestName({ url })).toBe(name);
});

test('a taken name gets the next free number', () => {
  expect(freeName('a', new Set(['a', 'a 2']))).toBe('a 3');
});
