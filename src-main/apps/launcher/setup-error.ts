/** The machine lacks something that the window needs. The message says what to do about it. */
export class SetupError extends Error {}
