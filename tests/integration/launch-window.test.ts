// Getting and starting Electron, with small scripts in place of the machine's own programs.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../support/paths';
import { SYNC_RUN } from '../support/programs';
import { tempDir } from '../support/temp';

const LAUNCHER = pathToFileURL(join(ROOT, 'dist/main/launcher.js')).href;

function machine(programs: Record<string, string>) {
  const bin = tempDir();
  for (const [name, script] of Object.entries(programs)) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  const launch = ({ uid = 1000, env = {} } = {}) => {
    const code = `process.getuid = () => ${uid};
      const { launchWindow } = await import(${JSON.stringify(LAUNCHER)});
      process.exitCode = await launchWindow(['open', 'two words']);`;
    return spawnSync(process.execPath, ['--input-type=module', '--eval', code], {
      cwd: bin,
      ...SYNC_RUN,
      env: { PATH: bin, DISPLAY: ':0', ELECTRON_OVERRIDE_DIST_PATH: bin, ...env },
    });
  };
  return { bin, launch };
}

const electron = 'printf "%s\\n" "$@" "$WIRELENS_OPEN" "as node: $ELECTRON_RUN_AS_NODE"; exit 5';
const lacksNss = {
  electron,
  ldd: '[ -e installed ] || echo "libnss3.so => not found"',
  'apt-get': 'echo "$@" >> installed',
};

describe.runIf(process.platform === 'linux')('opening the window on Linux', () => {
  it('passes the arguments on, where Electron does not read them, and returns the exit code', () => {
    const { status, stdout } = machine({ electron }).launch({ env: { ELECTRON_RUN_AS_NODE: '1' } });
    expect(stdout).toBe(`${resolve(ROOT)}\n["open","two words"]\nas node: \n`);
    expect(status).toBe(5);
  });

  it('turns the sandbox off for root', () => {
    expect(machine({ electron }).launch({ uid: 0 }).stdout).toMatch(/^--no-sandbox\n/);
  });

  it('points to the command line when there is no display', () => {
    const { status, stdout, stderr } = machine({ electron }).launch({ env: { DISPLAY: '' } });
    expect(stderr).toMatch(/no display.*wirelens --help/s);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  });

  it('names an override that holds no Electron', () => {
    const { status, stderr } = machine({}).launch();
    expect(stderr).toMatch(/^ELECTRON_OVERRIDE_DIST_PATH is set, but .* does not exist.\n$/);
    expect(status).toBe(2);
  });

  it('prints the command for missing libraries, and installs nothing, when not root', () => {
    const { bin, launch } = machine(lacksNss);
    const { status, stderr } = launch();
    expect(stderr).toMatch(/lacks libnss3.so. Run:\n {2}sudo apt-get satisfy .*libnss3/);
    expect(existsSync(join(bin, 'installed'))).toBe(false);
    expect(status).toBe(2);
  });

  it('installs missing libraries as root, says so and goes on', () => {
    const { bin, launch } = machine(lacksNss);
    const { status, stderr } = launch({ uid: 0 });
    expect(stderr).toContain('running apt-get');
    expect(readFileSync(join(bin, 'installed'), 'utf8')).toMatch(/update\n.*satisfy .*libnss3/);
    expect(status).toBe(5);
  });
});
