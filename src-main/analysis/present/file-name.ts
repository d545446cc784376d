const EXTENSIONS = new Map([
  ['text/plain', 'txt'],
  ['text/markdown', 'md'],
  ['audio/mpeg', 'mp3'],
  ['application/gzip', 'gz'],
  ['application/octet-stream', 'bin'],
]);

/** A name to offer in the save dialog. The server chose the URI, so no folder or odd character is kept. */
export function fileNameFor(uri: string | undefined, mimeType: string): string {
  const last = uri?.split(/[?#]/)[0]?.split(/[/\\]/).at(-1) ?? '';
  const name =
    last
      .replace(/[^\p{L}\p{N}._-]+/gu, '-')
      .slice(-100)
      .replace(/^[.-]+/, '') || 'result';
  if (/\.\w+$/.test(name)) return name;
  const type = mimeType.split(';')[0]?.trim().toLowerCase() ?? '';
  return `${name}.${EXTENSIONS.get(type) ?? /\/(?:x-)?([a-z\d]{2,5})(?:\+|$)/.exec(type)?.[1] ?? 'bin'}`;
}
