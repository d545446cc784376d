/** All that the preload script gives the page. */
export interface Bridge {
  post(message: unknown): void;
  listen(receive: (message: unknown) => void): void;
  /** Where a dropped file lies on disk. */
  pathOf(file: unknown): string;
}

export const RPC_CHANNEL = 'wirelens';

/**
 * A result is copied three times on its way to the page, which is far quicker for one string than for
 * many objects. An error (`e`) or a result (`r`) of bytes has no JSON form, and goes as it is.
 */
export function packForPage(message: { e?: unknown; r?: unknown }): unknown {
  return message.e !== undefined || message.r instanceof Uint8Array ? message : JSON.stringify(message);
}

export function unpackInPage(message: unknown): unknown {
  return typeof message === 'string' ? JSON.parse(message) : message;
}
