// What the library knows about each of its files. A cache spares reading the ones that have not changed.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { LibraryItem, RecordingOutline } from '@shared/api/recordings';
import { messageOf } from '@shared/format';
import { asObject, tryParse } from '@shared/json/values';
import writeAtomically from 'write-file-atomic';
import { homePath } from '../../platform/home';
import { LineSplitter } from '../../platform/line-splitter';
import { Annotations } from './annotations';
import { countsAsError } from './facts';
import { filesInUse } from './holds';
import { type LibraryFile, libraryFiles } from './library';
import { OpenedRecording } from './opened-recording';
import { RecordingReader } from './reader';
import type { Recording } from './recording';
import { readTitle, titleOf } from './title';

const CACHE_VERSION = 1;
const RECORD_START = Buffer.from('{"seq":');

type Facts = Omit<LibraryItem, 'path' | 'size' | 'live'> & { stamp: string; outline?: RecordingOutline };

const stampOf = ({ size, modified }: LibraryFile): string => `${size} ${modified}`;

export function countErrors({ index }: Recording): number {
  let errors = 0;
  for (let slot = 0; slot < index.count; slot++) if (countsAsError(index, slot)) errors++;
  return errors;
}

export function labelsOf(
  server: string,
  { name, pinned, notes }: Annotations,
): Pick<LibraryItem, 'name' | 'named' | 'pinned' | 'notes'> {
  return { name: name ?? server, named: name !== undefined, pinned, notes: notes.size };
}

/** Parses no record, which makes it many times quicker than opening the file. */
async function skim(file: LibraryFile): Promise<Facts> {
  const annotations = new Annotations();
  const stamp = stampOf(file);
  try {
    const { header, file: handle } = await RecordingReader.open(file.path);
    const lines = new LineSplitter(({ bytes }) => {
      if (RECORD_START.compare(bytes, 0, Math.min(bytes.length, RECORD_START.length)) !== 0)
        annotations.takeLine(bytes.toString());
    });
    for await (const chunk of handle.createReadStream({ start: 0 })) lines.push(chunk as Buffer);
    lines.push(Buffer.from('\n'));
    const { source, started } = header;
    const server = source === 'tap' ? (await readTitle(file.path)).title : titleOf(header);
    return { stamp, server, source, started, ...labelsOf(server, annotations) };
  } catch (error) {
    const started = new Date(file.modified).toISOString();
    const labels = labelsOf(basename(file.path), annotations);
    return { stamp: '', server: '', source: '', started, ...labels, problem: messageOf(error) };
  }
}

export class LibraryFacts {
  private readonly path = homePath('library-cache.json');
  private known = this.load();

  /** Newest first. A file that is being written is skimmed once, since it changes all the time. */
  async list(): Promise<LibraryItem[]> {
    const uses = filesInUse();
    const files = libraryFiles();
    const items: LibraryItem[] = [];
    let changed = files.length !== this.known.size;
    for (const file of files) {
      const live = uses.get(file.path) === 'writing';
      let facts = this.known.get(file.path);
      if (!facts?.stamp || (facts.stamp !== stampOf(file) && !live)) {
        this.known.set(file.path, (facts = await skim(file)));
        changed ||= !facts.problem;
      }
      const { stamp: _, outline, ...shown } = facts;
      items.push({ path: file.path, ...shown, size: file.size, live });
    }
    const present = new Set(files.map(({ path }) => path));
    this.known = new Map([...this.known].filter(([path]) => present.has(path)));
    if (changed) await this.save();
    return items.toSorted((a, b) => Date.parse(b.started) - Date.parse(a.started));
  }

  outlineOf(path: string): RecordingOutline | undefined {
    return this.known.get(path)?.outline;
  }

  /** Reads the files whose errors, or whose outline if it is asked for, are not known yet, and fills in their items. */
  async countErrors(
    items: LibraryItem[],
    {
      outline,
      onCounted,
    }: { outline?: (recording: Recording) => RecordingOutline; onCounted?: () => void } = {},
  ): Promise<void> {
    const wanted = items.filter(
      ({ path, errors, problem, live }) =>
        (errors === undefined || (outline && !this.outlineOf(path))) && !problem && !live,
    );
    for (const item of wanted) {
      const facts = this.known.get(item.path);
      const recording = await OpenedRecording.read(item.path).catch(() => undefined);
      try {
        if (!recording || !facts) continue;
        item.errors = facts.errors = countErrors(recording);
        facts.outline = outline?.(recording);
      } finally {
        await recording?.close();
      }
      onCounted?.();
    }
    if (wanted.length > 0) await this.save();
  }

  forget(path: string): void {
    this.known.delete(path);
  }

  private load(): Map<string, Facts> {
    try {
      const { version, files } = asObject(tryParse(readFileSync(this.path, 'utf8')));
      return new Map(version === CACHE_VERSION ? (Object.entries(asObject(files)) as [string, Facts][]) : []);
    } catch {
      return new Map();
    }
  }

  /** Without the cache the list is only slower. */
  private async save(): Promise<void> {
    const text = JSON.stringify({ version: CACHE_VERSION, files: Object.fromEntries(this.known) });
    await writeAtomically(this.path, text, { mode: 0o600, fsync: false }).catch(() => {});
  }
}
