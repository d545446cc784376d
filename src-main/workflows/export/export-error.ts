/** Something about an export that the user can put right. */
export class ExportError extends Error {}
