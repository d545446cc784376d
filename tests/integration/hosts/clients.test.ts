import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Client as Client2 } from '@modelcontextprotocol/client';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { describe, expect, test } from 'vitest';
import { losesAllTools } from '../../../src-shared/host-summary';
import { CLIENT_CASES } from '../../support/client-cases';
import { predicted } from '../../support/hosts';
import { ROOT } from '../../support/paths';
import { NO_PYTHON, PYTHON, pythonSdkMajor } from '../../support/programs';
import { sdkVerdict } from '../../support/sdk-verdict';

async function predictedVerdict(id: string, { tool, result }) {
  const host = (await predicted([tool], result, [id]))[id];
  if (losesAllTools(host)) return 'list fails';
  return { rejected: 'call fails', altered: 'not known', ok: 'works' }[host.status];
}

describe.each([
  ['typescript-1', Client1],
  ['typescript-2', Client2],
])('the profile %s predicts what the real client does with', (id, Client) => {
  test.each(Object.entries(CLIENT_CASES))('%s', async (_, served) => {
    expect(await predictedVerdict(id, served)).toBe(await sdkVerdict(Client, served));
  });
});

/** The profile is of version 2. Version 1 does not check a listed schema. */
const IN_PYTHON_1 = {
  'no root type': 'works',
  'required as a boolean': 'works',
  'an array as the output': 'call fails',
};

test('the profile python predicts what the real client does', async ({ skip }) => {
  skip(!PYTHON, NO_PYTHON);
  const exceptions = pythonSdkMajor() < 2 ? IN_PYTHON_1 : {};
  const real = JSON.parse(
    execFileSync(PYTHON, [join(ROOT, 'tests/support/python-verdicts.py')], {
      input: JSON.stringify(CLIENT_CASES),
      encoding: 'utf8',
      timeout: 60_000,
    }),
  );
  for (const [name, served] of Object.entries(CLIENT_CASES))
    expect.soft(exceptions[name] ?? (await predictedVerdict('python', served)), name).toBe(real[name]);
});
