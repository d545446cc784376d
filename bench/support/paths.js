import { fileURLToPath } from 'node:url';

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const ROOT = inProject('');
export const CLI = inProject('dist/main/cli.js');
export const RAW_SERVER = inProject('tests/servers/raw-server.js');
export const FLOOD_SERVER = inProject('bench/support/flood-server.js');
export const CATALOG_SERVER = inProject('bench/support/catalog-server.js');
export const LOAD_SERVER = inProject('bench/support/load-server.js');
export const BARE_CLIENT = inProject('bench/support/bare-client.js');
