import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type CliOptions, runCli, startCli } from './cli';

// Test tokens stay out of the developer's keychain, in a file that can be searched.
process.env.WIRELENS_KEYCHAIN = 'off';

/** Follows redirects with cookies, as a browser does, and gives the page that it ends on. */
export async function browse(address: string) {
  const cookies = new Map<string, string>();
  let url = new URL(address);
  for (let hops = 0; hops < 10; hops++) {
    if (!['127.0.0.1', 'localhost'].includes(url.hostname)) throw new Error(`Not on loopback: ${url}`);
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { cookie: [...cookies.values()].join('; ') },
    });
    for (const line of response.headers.getSetCookie()) cookies.set(line.split('=')[0], line.split(';')[0]);
    const [next, text] = [response.headers.get('location'), await response.text()];
    if (!next) return { status: response.status, text };
    url = new URL(next, url);
  }
  throw new Error('Too many redirects.');
}

/** Runs `wirelens login` to its end, with a browser on the address that it prints. */
export function cliLogin(args: string[], options?: CliOptions) {
  const { child, output, done } = startCli(['login', '--no-browser', ...args], options);
  child.stderr.on('data', function look() {
    const address = /^(http\S+code_challenge\S+)\n/m.exec(output.stderr)?.[1];
    if (!address) return;
    child.stderr.off('data', look);
    void browse(address);
  });
  return done;
}

/** Exports each recording under `home` in every format, beside it. Gives how many recordings there were. */
export async function exportAll(home: string) {
  const recordings = filesIn(home).filter((path) => path.endsWith('.wirelens'));
  for (const path of recordings)
    for (const format of ['wirelens', 'har', 'otlp']) {
      const { code, stderr } = await runCli([
        'export',
        path,
        '--format',
        format,
        '-o',
        `${path}.as-${format}`,
      ]);
      if (code !== 0) throw new Error(stderr);
    }
  return recordings.length;
}

function filesIn(folder: string) {
  return (readdirSync(folder, { recursive: true }) as string[])
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** The names of the files under `home`, and of the `texts`, that hold any secret in any usual encoding. */
export function holdersOf(secrets: Iterable<string>, home: string, texts: Record<string, string> = {}) {
  const forms = [...secrets].flatMap((secret) =>
    [secret, encodeURIComponent(secret), btoa(secret), btoa(`desk:${encodeURIComponent(secret)}`)].flatMap(
      (form) => [Buffer.from(form), Buffer.from(form, 'utf16le')],
    ),
  );
  const files = filesIn(home).map((path) => [basename(path), readFileSync(path)] as const);
  return [...files, ...Object.entries(texts).map(([name, text]) => [name, Buffer.from(text)] as const)]
    .filter(([, bytes]) => forms.some((form) => bytes.includes(form)))
    .map(([name]) => name);
}
