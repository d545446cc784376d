// Where a user's processes find each other: one private file for each that takes control messages.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isObject, tryParse } from '@shared/json/values';
import { homePath } from '../home';

export type EndpointKind = 'session' | 'proxy';

export interface Endpoint {
  version: 1;
  kind: EndpointKind;
  name: string;
  pid: number;
  /** A Unix socket or a named pipe. */
  address: string;
  token: string;
}

const SOCKET_FOLDER_PREFIX = 'wirelens-';
const SOCKET_NAME = 'socket';
/** macOS has room for 103 bytes, and Node cuts a longer path short without a word. */
const LONGEST_SOCKET_PATH = 100;

export function controlFolder(): string {
  const folder = homePath('control');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

const fileOf = (kind: EndpointKind, name: string): string => join(controlFolder(), `${kind}-${name}.json`);

/** An address that nothing has used. On Unix it lies in a new folder that only this user can enter. */
export function newAddress(): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\wirelens-${crypto.randomUUID()}`;
  const near = join(controlFolder(), SOCKET_FOLDER_PREFIX);
  const fits = Buffer.byteLength(`${near}XXXXXX/${SOCKET_NAME}`) <= LONGEST_SOCKET_PATH;
  return join(mkdtempSync(fits ? near : join('/tmp', SOCKET_FOLDER_PREFIX)), SOCKET_NAME);
}

export function removeAddress(address: string): void {
  const folder = dirname(address);
  if (basename(address) !== SOCKET_NAME || !basename(folder).startsWith(SOCKET_FOLDER_PREFIX)) return;
  try {
    rmSync(address, { force: true });
    rmdirSync(folder);
  } catch {
    // Another process has cleared it first.
  }
}

/** Throws EEXIST if the name is taken. */
export function publish(endpoint: Endpoint): void {
  writeFileSync(fileOf(endpoint.kind, endpoint.name), JSON.stringify(endpoint), { flag: 'wx', mode: 0o600 });
}

/** Leaves the file alone if the name has gone to another process since. */
export function withdraw({ kind, name, address, token }: Endpoint): void {
  try {
    if (findEndpoint(kind, name)?.token === token) rmSync(fileOf(kind, name), { force: true });
  } catch {
    // As on a disk that has turned read-only. A stale file does no harm, and a tap has to keep its exit code.
  }
  removeAddress(address);
}

/** Its process may have been killed: only `dial` can tell. */
export function findEndpoint(kind: EndpointKind, name: string): Endpoint | undefined {
  let found: unknown;
  try {
    found = tryParse(readFileSync(fileOf(kind, name), 'utf8'));
  } catch {
    return undefined;
  }
  const isWhole = isObject(found) && found.version === 1 && typeof found.address === 'string';
  return isWhole ? { ...(found as Endpoint), kind, name } : undefined;
}

export function listEndpoints(kind: EndpointKind): Endpoint[] {
  return readdirSync(controlFolder())
    .toSorted()
    .flatMap((file) => {
      const name = new RegExp(`^${kind}-(.+)\\.json$`).exec(file)?.[1];
      return (name !== undefined && findEndpoint(kind, name)) || [];
    });
}
