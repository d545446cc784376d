/** One of Wirelens's own files cannot be read or saved. The message names the file and the cause. */
export class StoredFileError extends Error {}
