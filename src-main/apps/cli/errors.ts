export const EXIT = { done: 0, no: 1, usage: 2, connection: 3 } as const;
export type ExitCode = number;

/** Bad usage or an unreadable file. */
export class UsageError extends Error {}
