import { expect, test } from 'vitest';
import { runCli } from '../../support/cli';
import { fixturePath } from '../../support/servers';
import { tempFile } from '../../support/temp';

const server = (...args: string[]) => ['--', process.execPath, fixturePath('skills-server.js'), ...args];

test('list skills gives the entries of all pages', async () => {
  const { skills } = JSON.parse((await runCli(['list', 'skills', '--json', ...server()])).stdout);
  expect(skills.map(({ frontmatter }) => frontmatter.name)).toEqual(['refunds', 'reports']);
  expect((await runCli(['list', 'skills', ...server()])).stdout).toMatch(
    /^skill:\/\/refunds\/SKILL\.md +How to handle refunds\./,
  );
});

test('check verifies text and blobs, vets the text, and says which files it did not verify', async () => {
  const check = async (...args: string[]) => {
    const { findings, coverage } = JSON.parse((await runCli(['check', '--json', ...server(...args)])).stdout);
    return { found: findings.map(({ rule, message }) => `${rule} ${message}`), ...coverage };
  };
  const sound = await check();
  expect(sound.found).toEqual([]);
  expect(sound.checked).toContain('the digests of 3 skill files');
  expect(sound.notChecked).toContain('the digests of 1 skill file');

  const faulty = await check('faulty');
  expect(faulty.found).toEqual([
    expect.stringContaining('skill-mismatch "skill://invoices/terms.md" has the digest'),
    expect.stringContaining('skill-mismatch "skill://returns/SKILL.md" has "How to handle returns." at'),
    expect.stringMatching(/^suspicious-instruction The file "skill:\/\/greeting\/SKILL.md".*id_ed25519/),
  ]);
  expect(faulty.notChecked).toContain('the digests of 2 skill files');
});

test('a lock file holds the skills, so a new one breaks it', async () => {
  const lock = tempFile('server.lock.json', (await runCli(['lock', ...server()])).stdout);
  const check = (...args: string[]) => runCli(['check', '--lock', lock, ...server(...args)]);
  expect((await check()).code).toBe(0);
  expect(await check('faulty')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/added.*skill:\/\/greeting|skill:\/\/greeting.*added/),
  });
});
