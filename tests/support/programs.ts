// Programs that a machine may lack. A test that needs one is shown as skipped without it; .ci/run installs them.
import { execFileSync } from 'node:child_process';

export const { WIRELENS_TEST_PWSH: PWSH, WIRELENS_TEST_PYTHON: PYTHON } = process.env;
export const NO_PWSH = 'WIRELENS_TEST_PWSH does not name PowerShell 7';
export const NO_PYTHON = 'WIRELENS_TEST_PYTHON does not name a Python with mcp';

/** Without these, PowerShell calls home as it starts. */
export const PWSH_ENV = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };

/** For `spawnSync` and its like: a test's own timeout cannot end them, so one that hangs would stop the whole run. */
export const SYNC_RUN = { encoding: 'utf8', timeout: 50_000, killSignal: 'SIGKILL' } as const;

/** The major version of the Python SDK. */
export function pythonSdkMajor(): number {
  const program = 'from importlib.metadata import version; print(version("mcp"))';
  return parseInt(execFileSync(PYTHON, ['-c', program], SYNC_RUN), 10);
}
