// Which scenarios run, and what counts as a pass.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

const suite = new URL('.', import.meta.resolve('@modelcontextprotocol/conformance/package.json'));
export const SUITE_SCRIPT = fileURLToPath(new URL('dist/index.js', suite));

const PROTOCOL_VERSIONS = ['2025-11-25', '2026-07-28'];
const FALLBACKS = ['auth/2025-03-26-oauth-metadata-backcompat', 'auth/2025-03-26-oauth-endpoint-fallback'];

/** Scenarios that need the person to do something in particular, which the driver is told. */
const SKILLS = {
  'sep-2640-client-no-prefetch': undefined,
  'sep-2640-client-verify-digest': 'read-skills',
  'sep-2640-client-verify-size': 'read-skills',
  'sep-2640-client-verify-frontmatter': 'read-skills',
};
const PRESERVATION = { name: 'json-schema-2020-12-preservation', group: 'not scored', task: 'echo-schema' };

/** What `--requirements` scores for each protocol version, its extensions, Skills, and the 2025-03-26 fall-backs. */
export function scenarios() {
  const perVersion = PROTOCOL_VERSIONS.flatMap((protocolVersion) => {
    const requirements = parse(readFileSync(new URL(`requirements/${protocolVersion}.yaml`, suite), 'utf8'));
    const extensions = requirements.not_scored.filter(
      ({ leg, reason }) => leg === 'client' && reason === 'extension',
    );
    return [
      ...requirements.client.map((name) => ({ name, protocolVersion, group: 'scored' })),
      ...extensions.map(({ scenario }) => ({ name: scenario, protocolVersion, group: 'extension' })),
      { ...PRESERVATION, protocolVersion },
    ];
  });
  return [
    ...perVersion,
    ...Object.entries(SKILLS).map(([name, task]) => ({
      name,
      protocolVersion: '2026-07-28',
      group: 'skills',
      task,
    })),
    ...FALLBACKS.map((name) => ({ name, protocolVersion: '2025-03-26', group: 'fall-back' })),
  ];
}

/** Why a scenario failed; empty if it passed. The suite alone would pass a client that does nothing on some. */
export function problemsOf({ exitCode, checks }) {
  const bad = checks
    .filter(({ status }) => status === 'FAILURE' || status === 'WARNING')
    .map(({ id, errorMessage, description }) => `${id}: ${errorMessage ?? description}`);
  if (bad.length > 0) return bad;
  if (exitCode !== 0) return [`The suite exited with ${exitCode}.`];
  return checks.some(({ status }) => status === 'SUCCESS') ? [] : ['No check passed.'];
}
