// What the page, the engine and the main process agree on about the sandbox of a view.
import type { CspList, ViewCsp } from './csp';

export const VIEW_SCHEME = 'mcp-view';
/** No pop-ups, dialogs, downloads or navigation of the window. The origin that it keeps is the view's own. */
export const SANDBOX_FLAGS = 'allow-scripts allow-same-origin allow-forms';

/** By their keys in `_meta.ui.permissions`. `feature` is the name in a Permissions Policy. */
export const PERMISSIONS = {
  camera: { feature: 'camera', wish: 'use the camera' },
  microphone: { feature: 'microphone', wish: 'use the microphone' },
  geolocation: { feature: 'geolocation', wish: 'know your location' },
  clipboardWrite: { feature: 'clipboard-write', wish: 'write to the clipboard' },
} as const;
export type Permission = keyof typeof PERMISSIONS;

export interface SandboxContents {
  html: string;
  csp: ViewCsp;
  /** Those that it may ask the user for. */
  permissions: Permission[];
}

/** `list` is the one in `csp` that could allow the address. */
export type SandboxEvent =
  | { event: 'console' | 'exception'; level: 'warning' | 'error'; message: string }
  | { event: 'blocked'; url: string; what: string; list?: CspList }
  | { event: 'permission'; id: number; permissions: Permission[] }
  | { event: 'ended'; message: string };

/** What only the desktop can do for a view. One runs at a time, and `url` names it. */
export interface Sandbox {
  /** Gives the view's address, on an origin that no other has had. */
  openSandbox(contents: SandboxContents): Promise<string>;
  /** Waits for some. The last is `ended`. */
  sandboxEvents(url: string): Promise<SandboxEvent[]>;
  grantPermission(url: string, id: number, granted: boolean): Promise<void>;
  closeSandbox(url: string): Promise<void>;
}

const MIB = 1024 * 1024;

export const VIEW_LIMITS = {
  /** Of messages, and of console lines and blocked requests. */
  perSecond: 1000,
  messageLength: 16 * MIB,
  /** Of all messages, both ways. */
  trafficLength: 256 * MIB,
  openRequests: 64,
  stateBytes: 256 * 1024,
  initializeMs: 10_000,
  teardownMs: 1000,
} as const;

/** Gives a function that counts, and says whether the present second has had too many. */
export function floodMeter(): () => boolean {
  let since = 0;
  let count = 0;
  return () => {
    if (Date.now() - since >= 1000) [since, count] = [Date.now(), 0];
    return ++count > VIEW_LIMITS.perSecond;
  };
}
