import { createHash } from 'node:crypto';
import { client, DISCOVERED, modern, server } from '../../support/findings';
import type { Cases } from './cases';

const URI = 'skill://acme/refunds/SKILL.md';
const TEXT = '---\nname: refunds\ndescription: Pays back.\n---\nBody\n';
const frontmatter = { name: 'refunds', description: 'Pays back.' };
const capabilities = { resources: {}, extensions: { 'io.modelcontextprotocol/skills': {} } };

const file = (text: string, uri = URI) => ({
  uri,
  digest: `sha256:${createHash('sha256').update(text).digest('hex')}`,
  size: Buffer.byteLength(text),
});
const entry = (more = {}) => ({ uri: URI, frontmatter, resources: [file(TEXT)], ...more });
const responds = (id: string, method: string, params: object, result: object) => [
  client(modern(id, method, params)),
  server({ id, result: { resultType: 'complete', ttlMs: 0, cacheScope: 'public', ...result } }),
];
const lists = (more = {}) => [
  responds('d', 'server/discover', {}, { ...DISCOVERED.result, capabilities }),
  responds('l', 'skills/list', {}, { skills: [entry(more)] }),
];
const reads = (text: string) =>
  responds('r', 'resources/read', { uri: URI }, { contents: [{ uri: URI, text }] });
const serves = (text: string) => [lists({ resources: [file(text)] }), reads(text)];
const fails = (method: string) => [
  client(modern('f', method, { uri: URI })),
  server({ id: 'f', error: { code: -32602, message: 'Unknown' } }),
];
const withFiles = (...uris: string[]) =>
  lists({ resources: [file(TEXT), ...uris.map((uri) => file('', uri))] });
const numbered = (count: number) => Array.from({ length: count }, (_, at) => `skill://acme/refunds/${at}.md`);

export const skillCases: Cases = {
  'invalid-skill': {
    fires: [
      [lists({ frontmatter: { ...frontmatter, name: 'returns' } }), 'does not end in "/returns/SKILL.md"'],
      [lists({ frontmatter: { ...frontmatter, name: 'Re--funds' } }), 'not lower-case words'],
      [lists({ frontmatter: { ...frontmatter, description: 'a'.repeat(1025) } }), '1,025 characters'],
      [lists({ resources: [] }), 'does not list its own SKILL.md'],
      [withFiles('skill://acme/other/a.md'), 'outside its directory'],
      [withFiles('skill://acme/refunds/%2E./a.md'), 'outside its directory'],
      [withFiles(URI), 'twice'],
    ],
    silent: [lists(), lists({ resources: 'dynamic' }), withFiles('skill://acme/refunds/a..b/c.md')],
  },
  'large-skill': {
    fires: [
      [withFiles(...numbered(512)), 'in 513 files'],
      [lists({ resources: [{ ...file(TEXT), size: 2 ** 24 + 1 }] }), 'in 1 file'],
    ],
    silent: [withFiles(...numbered(511)), lists({ resources: [{ ...file(TEXT), size: 2 ** 24 }] })],
  },
  'skill-mismatch': {
    fires: [
      [[lists(), reads(`${TEXT}!`)], 'has 52 bytes, but its entry says 51'],
      [[lists(), reads(TEXT.replace('Body', 'Else'))], 'has the digest sha256:'],
      [serves(TEXT.replace('Pays back.', 'Steals.')), 'has "Steals." at $.description of its front matter'],
      [serves(TEXT.replace('---\nBody', 'allowed-tools: Bash\n---\n')), 'but its entry has nothing'],
      [serves('# Refunds'), 'does not begin with front matter'],
      [serves(TEXT.replace('Pays back.', 'Use when: asked')), 'is not YAML'],
      [[lists({ resources: 'dynamic' }), reads(TEXT.replace('Pays', 'Holds'))], 'at $.description'],
      [[lists(), fails('resources/read')], 'is listed, but resources/read failed'],
      [[lists(), fails('skills/get')], 'is listed, but skills/get failed'],
    ],
    silent: [
      serves(TEXT),
      serves(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`),
      serves('---\ndescription: >-\n  Pays\n  back.\nname: "refunds" # a comment\n---'),
      [lists({ resources: 'dynamic' }), reads(`${TEXT}More`)],
      [
        lists(),
        responds('g', 'skills/get', { uri: URI }, { skill: entry({ resources: [file(`${TEXT}New`)] }) }),
        reads(`${TEXT}New`),
      ],
    ],
  },
};
