import { afterAll } from 'vitest';
import { stopServers } from './servers';
import { removeTempDirs, tempDir } from './temp';

process.env.WIRELENS_HOME = tempDir();
// On macOS and Windows there is always a keychain, and it is the developer's own.
process.env.WIRELENS_KEYCHAIN = 'off';

afterAll(async () => {
  await stopServers();
  removeTempDirs();
});
