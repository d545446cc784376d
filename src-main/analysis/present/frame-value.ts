import type { JsonPart, Part } from '@shared/api/results';
import { childrenOf, indent, type JsonPath, type Span, spanAt } from '@shared/json/text';

/** A value inside a frame's JSON text, decoded only as far as it is asked for. */
export class FrameValue {
  #children?: Map<string | number, Span>;

  private constructor(
    private readonly frame: string,
    private readonly span: Span,
    readonly path: JsonPath,
  ) {}

  static at(frame: string, path: JsonPath): FrameValue {
    const span = spanAt(frame, path);
    if (!span) throw new Error('The frame does not hold this value.');
    return new FrameValue(frame, span, path);
  }

  get text(): string {
    return this.frame.slice(this.span.start, this.span.end);
  }

  get isObject(): boolean {
    return this.frame[this.span.start] === '{';
  }

  get isArray(): boolean {
    return this.frame[this.span.start] === '[';
  }

  get childCount(): number {
    return this.children().size;
  }

  /** Of duplicate keys the last counts, as in JSON.parse. */
  get(key: string | number): FrameValue | undefined {
    const span = this.children().get(key);
    return span && new FrameValue(this.frame, span, [...this.path, key]);
  }

  /** Undefined for any other type. */
  string(): string | undefined {
    return this.frame[this.span.start] === '"' ? (JSON.parse(this.text) as string) : undefined;
  }

  bytes(encoding: Part['encoding']): Buffer {
    if (encoding === 'json') return Buffer.from(this.text);
    return Buffer.from(this.string() ?? '', encoding === 'text' ? 'utf8' : 'base64');
  }

  indented(maxLength: number): JsonPart {
    const text = indent(this.text, maxLength + 1);
    return {
      text: text.slice(0, maxLength),
      clipped: text.length > maxLength,
      part: { path: this.path, encoding: 'json', size: Buffer.byteLength(this.text) },
    };
  }

  private children(): Map<string | number, Span> {
    this.#children ??= new Map(childrenOf(this.frame, this.span.start).map((child) => [child.key, child]));
    return this.#children;
  }
}
