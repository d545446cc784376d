// The user's own lines in a recording. They have no `seq`, so any process can append one at any time
// without agreeing on a number with the process that writes the traffic.
import { closeSync, constants, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';
import { messageOf } from '@shared/format';
import { isObject, type JsonObject, tryParse } from '@shared/json/values';
import { RecordingError } from './record-line';

/** A later one replaces an earlier one of its type; for notes, an earlier one on the same record. */
export type Annotation =
  /** An empty text removes the note. */
  | { type: 'note'; on: number; text: string }
  /** An empty name removes the name. */
  | { type: 'name'; name: string }
  | { type: 'pin'; pinned: boolean }
  /** Every path that a replay leaves out of its comparison. */
  | { type: 'ignore'; paths: string[] };

const isText = (value: unknown): boolean => typeof value === 'string';

const SHAPES = new Map<unknown, (line: JsonObject) => boolean>([
  ['note', (line) => Number.isInteger(line.on) && isText(line.text)],
  ['name', (line) => isText(line.name)],
  ['pin', (line) => typeof line.pinned === 'boolean'],
  ['ignore', (line) => Array.isArray(line.paths) && line.paths.every(isText)],
]);

/** What a recording's annotations add up to. */
export class Annotations {
  name?: string;
  pinned = false;
  ignoredPaths: string[] = [];
  /** By the `seq` of the record that each is about. */
  readonly notes = new Map<number, string>();
  onChange?: () => void;

  apply(annotation: Annotation): void {
    if (annotation.type === 'name') this.name = annotation.name || undefined;
    else if (annotation.type === 'pin') this.pinned = annotation.pinned;
    else if (annotation.type === 'ignore') this.ignoredPaths = annotation.paths;
    else if (annotation.text) this.notes.set(annotation.on, annotation.text);
    else this.notes.delete(annotation.on);
    this.onChange?.();
  }

  /** False for a line that is no annotation. One of a type that this version does not know is passed over. */
  takeLine(text: string): boolean {
    const line = tryParse(text);
    if (!isObject(line) || 'seq' in line || !isText(line.type)) return false;
    const isWellFormed = SHAPES.get(line.type);
    if (!isWellFormed) return isText(line.at);
    if (!isWellFormed(line)) return false;
    this.apply(line as Annotation);
    return true;
  }

  /** The fewest annotations that say the same, for a copy of the recording. */
  list(): Annotation[] {
    const { name, pinned, ignoredPaths: paths } = this;
    return [
      ...(name ? [{ type: 'name', name } as const] : []),
      ...(pinned ? [{ type: 'pin', pinned } as const] : []),
      ...(paths.length > 0 ? [{ type: 'ignore', paths } as const] : []),
      ...[...this.notes].map(([on, text]) => ({ type: 'note', on, text }) as const),
    ];
  }
}

export function annotationLine(annotation: Annotation): string {
  return JSON.stringify({ ...annotation, at: new Date().toISOString() });
}

/** Adds to the file and to `recording.annotations`, whoever is writing it. Throws a `RecordingError`. */
export function annotate(
  recording: { path: string; annotations: Annotations; flush(): void },
  annotation: Annotation,
): void {
  recording.flush();
  annotateFile(recording.path, annotation);
  recording.annotations.apply(annotation);
}

/** For a file that this process does not have open. Throws a `RecordingError`. */
export function annotateFile(path: string, annotation: Annotation): void {
  appendLine(path, annotationLine(annotation));
}

/** One write in append mode, which the system keeps whole beside those of other processes. */
function appendLine(path: string, line: string): void {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDWR | constants.O_APPEND);
    const last = Buffer.alloc(1);
    readSync(descriptor, last, 0, 1, Math.max(0, fstatSync(descriptor).size - 1));
    // A last line that was cut off must not swallow this one.
    writeFileSync(descriptor, `${last.toString() === '\n' ? '' : '\n'}${line}\n`);
  } catch (error) {
    throw new RecordingError(`Cannot add to ${path}: ${messageOf(error)}`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
