const PIECE_LENGTH = 1024 * 1024;

/** A text in parts that are cheap to encode one by one. None ends inside a character. */
export function* piecesOf(text: string, length = PIECE_LENGTH): Generator<string> {
  for (let start = 0; start < text.length;) {
    const isInPair = (text.codePointAt(start + length - 1) ?? 0) > 0xffff;
    yield text.slice(start, (start += length + Number(isInPair)));
  }
}
