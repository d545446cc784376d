import { join } from 'node:path';
import { hostInputOf, type ListedTool } from '../../src-main/analysis/hosts/input';
import { OpenedRecording } from '../../src-main/recording/store/opened-recording';
import { runCli } from '../support/cli';
import { tempDir } from '../support/temp';

export const CACHE = process.env.WIRELENS_HOSTS_CACHE ?? '';
if (!CACHE)
  throw new Error('These tests start other people’s programs. Run them isolated: npm run test:hosts');

export interface Published {
  tools: ListedTool[];
  findings: { rule: string; severity: string; message: string }[];
}

/** Runs `wirelens check`, which lists everything and calls no tool of the server's. */
export async function checkPublished({
  bin,
  args = [],
  keys = [],
}: {
  bin: string;
  args?: string[];
  keys?: string[];
}): Promise<Published> {
  const home = tempDir();
  const path = join(home, 'check.wirelens');
  const env = [`HOME=${home}`, ...keys.map((key) => `${key}=dummy`)].flatMap((variable) => ['-e', variable]);
  const command = [join(CACHE, 'servers/node_modules/.bin', bin), ...args];
  const { stdout, stderr } = await runCli([
    'check',
    '--json',
    '--record',
    path,
    '--minimal-env',
    '--cwd',
    home,
    ...env,
    '--',
    ...command,
  ]);
  const recording = await OpenedRecording.read(path).catch(() => undefined);
  const input = recording && hostInputOf(recording, 'srv', 0);
  await recording?.close();
  if (!input) throw new Error(`${bin} listed no tools.\n${stderr}`);
  return { tools: input.tools, findings: JSON.parse(stdout).findings };
}
