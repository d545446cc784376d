import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { CATALOG_SERVER, CLI } from '../support/paths.js';

const TOOLS = 1000;

export const title = 'wirelens hosts on a recording of 1,000 tools, across all profiles and with tokens';

export const trials = {
  wirelens({ folder }) {
    const options = { env: { ...process.env, WIRELENS_HOME: folder }, encoding: 'utf8' };
    const recording = join(folder, 'tools.wirelens');
    const server = [process.execPath, CATALOG_SERVER, String(TOOLS), 'detailed'];
    execFileSync(process.execPath, [CLI, 'list', 'tools', '--record', recording, '--', ...server], options);
    const since = performance.now();
    const { stdout } = spawnSync(process.execPath, [CLI, 'hosts', recording], options);
    const ms = performance.now() - since;
    assert.match(stdout, /of 1,000 tools/);
    assert.match(stdout, /^python +same/m);
    return { ms };
  },
};

export const rows = ({ wirelens }) => [{ label: 'The whole command', value: wirelens.ms, atMost: 1000 }];
