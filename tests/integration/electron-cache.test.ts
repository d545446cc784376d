// Electron's own installer, against a mirror on loopback.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../support/paths';
import { tempDir } from '../support/temp';

/** An archive of one stored file. */
function zipOf(name: string, text: string): Buffer {
  const numbers = (size: number, ...values: number[]) =>
    Buffer.from(
      values.flatMap((value) => Array.from({ length: size }, (_, byte) => (value >>> (8 * byte)) & 255)),
    );
  const facts = [
    numbers(2, 20, 0, 0, 0, 33),
    numbers(4, crc32(text), text.length, text.length),
    numbers(2, name.length, 0),
  ];
  const file = Buffer.concat([numbers(4, 0x04034b50), ...facts, Buffer.from(name + text)]);
  const listed = [numbers(4, 0x02014b50), numbers(2, 20), ...facts, numbers(2, 0, 0, 0), numbers(4, 0, 0)];
  const index = Buffer.concat([...listed, Buffer.from(name)]);
  const end = [
    numbers(4, 0x06054b50),
    numbers(2, 0, 0, 1, 1),
    numbers(4, index.length, file.length),
    numbers(2, 0),
  ];
  return Buffer.concat([file, index, ...end]);
}

test.runIf(process.platform === 'linux')(
  'Electron is unpacked into the user’s cache, and its package gets only a link',
  async () => {
    const zip = zipOf('electron', 'the executable');
    let downloads = 0;
    const mirror = createServer((_request, response) => response.end((downloads++, zip)));
    await once(mirror.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void mirror.close());

    const [prefix, cache] = [tempDir(), tempDir()];
    const [real, electron] = [
      realpathSync(join(ROOT, 'node_modules/electron')),
      join(prefix, 'node_modules/electron'),
    ];
    cpSync(join(ROOT, 'dist/main'), join(prefix, 'dist/main'), { recursive: true });
    writeFileSync(join(prefix, 'package.json'), '{ "type": "module" }');
    mkdirSync(electron, { recursive: true });
    for (const file of ['install.js', 'package.json']) cpSync(join(real, file), join(electron, file));
    symlinkSync(join(real, 'node_modules'), join(electron, 'node_modules'));
    for (const scope of ['@electron', '@electron-internal'])
      symlinkSync(join(real, '..', scope), join(electron, '..', scope));
    const { version } = JSON.parse(readFileSync(join(real, 'package.json'), 'utf8'));
    const sums = {
      [`electron-v${version}-linux-${process.arch}.zip`]: createHash('sha256').update(zip).digest('hex'),
    };
    writeFileSync(join(electron, 'checksums.json'), JSON.stringify(sums));
    const packaged = readdirSync(electron);

    const launcher = JSON.stringify(pathToFileURL(join(prefix, 'dist/main/launcher.js')).href);
    const code = `import(${launcher}).then(({ prepareElectron }) => console.log(prepareElectron()))`;
    const env = {
      PATH: tempDir(),
      XDG_CACHE_HOME: cache,
      ELECTRON_MIRROR: `http://127.0.0.1:${mirror.address().port}/`,
    };
    const prepare = () => promisify(execFile)(process.execPath, ['-e', code], { env });
    const path = join(cache, `wirelens/electron-${version}-${process.arch}/electron`);
    expect((await prepare()).stdout).toBe(`${path}\n`);
    expect(await prepare()).toEqual({ stdout: `${path}\n`, stderr: '' });
    expect([readFileSync(path, 'utf8'), downloads]).toEqual(['the executable', 1]);
    expect(readdirSync(electron).filter((name) => !packaged.includes(name))).toEqual(['dist']);
    // The path in the tap entries of version 0.1.0.
    expect(realpathSync(join(electron, 'dist/electron'))).toBe(path);

    // A package that takes no link, as one of root's does not.
    rmSync(join(electron, 'dist'));
    writeFileSync(join(electron, 'dist'), '');
    expect(await prepare()).toEqual({ stdout: `${path}\n`, stderr: '' });
  },
);
