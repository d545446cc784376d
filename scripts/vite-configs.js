import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';

const root = fileURLToPath(new URL('..', import.meta.url));
export const alias = { '@shared': join(root, 'src-shared') };
const common = { configFile: false, logLevel: 'warn', root };

/** Every `NAME.entry.ts` under src-main is a program or worker of its own: dist/main/NAME.js. */
function nodeEntries() {
  const files = readdirSync(join(root, 'src-main'), { recursive: true });
  return Object.fromEntries(
    files
      .filter((file) => file.endsWith('.entry.ts'))
      .map((file) => [basename(file, '.entry.ts'), join(root, 'src-main', file)]),
  );
}

/**
 * Node loads one large file sooner than dozens of small ones. A group takes its files' imports along.
 * `base` is apart so that Electron's main thread and the workers need not load a whole client.
 */
const groups = [
  {
    name: 'base',
    priority: 2,
    test: anyOf([
      'src-shared/command-line.ts',
      'src-shared/links.ts',
      'src-shared/visible.ts',
      'src-shared/json/compare.ts',
      'src-shared/json/text.ts',
      'src-main/apps/cli/command-list.ts',
      'src-main/analysis/schema/dialects.ts',
      'src-main/analysis/schema/exact-numbers.ts',
      'src-main/analysis/schema/subschemas.ts',
      'src-main/platform/bounded-bytes.ts',
      'src-main/platform/bundled.ts',
      'src-main/platform/home.ts',
      'src-main/platform/line-splitter.ts',
      'src-main/platform/own-arguments.ts',
      'src-main/platform/same-file.ts',
      'src-main/platform/signals.ts',
      'src-main/platform/storage/json-file.ts',
      'src-main/recording/store/payload.ts',
      'src-main/connect/transports/process/windows-tree.ts',
      'src-main/connect/transports/waiting.ts',
    ]),
  },
  {
    name: 'client',
    priority: 1,
    test: anyOf(['src-main/api/wiring.ts', 'src-main/connect/transports/stdio.ts']),
  },
  {
    name: 'commands',
    test: anyOf(['src-main/apps/cli/main.ts', 'src-main/apps/cli/commands/call.ts']),
  },
];

/** Matches the modules at these paths. One that has moved fails the build, or its group would shrink unnoticed. */
function anyOf(files) {
  const paths = new Set(files.map((file) => realpathSync(join(root, file))));
  return (id) => paths.has(normalize(id));
}

/** The Node API's types are one file with no imports, which its code is checked against. */
const apiTypes = {
  name: 'api-types',
  generateBundle() {
    const source = readFileSync(join(root, 'src-main/api/public.ts'));
    this.emitFile({ type: 'asset', fileName: 'index.d.ts', source });
  },
};

/** Libraries are bundled in, which keeps the package small and the CLI's start quick. */
export const mainConfig = () => ({
  ...common,
  plugins: [apiTypes],
  resolve: { alias },
  ssr: { noExternal: true, external: ['electron', '@napi-rs/keyring'] },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/main',
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      input: nodeEntries(),
      output: { chunkFileNames: '[name]-[hash].js', codeSplitting: { groups } },
    },
  },
});

export const testServersConfig = () => ({
  ...common,
  publicDir: false,
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'tests/servers/built',
    // Another run of the tests may be using it.
    emptyOutDir: false,
    rolldownOptions: {
      input: ['tests/servers/sdk-server.js', 'tests/servers/tasks-server.js'],
      output: { chunkFileNames: '[name].js' },
    },
  },
});

/** A sandboxed preload has to be one CommonJS file. */
export const preloadConfig = () => ({
  ...common,
  resolve: { alias },
  build: {
    outDir: 'dist/preload',
    lib: { entry: 'src-main/apps/desktop/preload.ts', formats: ['cjs'], fileName: () => 'preload.cjs' },
    rolldownOptions: { external: ['electron'] },
  },
});

/** One value imported from a file with schemas would make the page load them all, and start slower. */
const withoutZod = {
  name: 'without-zod',
  enforce: 'pre',
  resolveId(source, importer) {
    if (source === 'zod') this.error(`The page may import only types from ${importer}, which uses zod.`);
  },
};

export const rendererConfig = () => ({
  ...common,
  root: join(root, 'src-renderer'),
  base: './',
  // The window's icon.
  publicDir: join(root, 'build'),
  plugins: [react(), withoutZod],
  resolve: { alias },
  worker: { format: 'es' },
  build: {
    outDir: join(root, 'dist/renderer'),
    emptyOutDir: true,
    // For older browsers `light-dark()` is rewritten, and then cannot follow the theme of an MCP App's view.
    cssTarget: 'chrome140',
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 5000,
    license: { fileName: 'licenses.md' },
  },
});
