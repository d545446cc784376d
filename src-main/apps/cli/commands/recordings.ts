import { basename } from 'node:path';
import type { LibraryItem } from '@shared/api/recordings';
import { clip, formatBytes, plural } from '@shared/format';
import { visible } from '@shared/visible';
import { annotate, type Annotation } from '../../../recording/store/annotations';
import { deleteRecording, libraryFolder } from '../../../recording/store/library';
import { LibraryFacts } from '../../../recording/store/library-facts';
import { OpenedRecording } from '../../../recording/store/opened-recording';
import { summaryAt } from '../../../recording/store/summaries';
import type { CliCommand } from '../command';
import { EXIT, UsageError } from '../errors';
import { printTable, tableText } from '../table';
import { type Piece, printJson, warn } from '../terminal';

interface Action {
  takes: string[];
  help: string;
  run(words: string[]): Promise<void> | void;
}

const ACTIONS: Record<string, Action> = {
  name: {
    takes: ['FILE', 'NAME'],
    help: 'name it; an empty name removes the name',
    run: ([file = '', name = '']) => add(file, { type: 'name', name: name.trim() }),
  },
  pin: {
    takes: ['FILE'],
    help: 'keep it, at the top of the list',
    run: ([file = '']) => add(file, { type: 'pin', pinned: true }),
  },
  unpin: {
    takes: ['FILE'],
    help: 'take the pin away',
    run: ([file = '']) => add(file, { type: 'pin', pinned: false }),
  },
  note: {
    takes: ['FILE', 'SEQ', 'TEXT'],
    help: 'add a note to a record; an empty text removes it',
    run([file = '', seq = '', text = '']) {
      if (!/^\d+$/.test(seq)) throw new UsageError(`SEQ is a record's number in wirelens log, not "${seq}".`);
      return add(file, { type: 'note', on: Number(seq), text: text.trim() });
    },
  },
  delete: {
    takes: ['FILE'],
    help: 'delete it from the library',
    run: ([file = '']) => deleteRecording(file),
  },
};

export const command: CliCommand<{ json?: boolean }> = {
  define: (recordings) =>
    recordings
      .argument('[action...]', 'one of those below; without one, the library is listed')
      .option('--json', 'print the list as JSON')
      .addHelpText(
        'after',
        `\nActions:\n${tableText(
          Object.entries(ACTIONS).map(([name, { takes, help }]) => [[name, ...takes].join(' '), help]),
          { indent: 2 },
        ).join('\n')}`,
      ),

  async run({ args, options, serverCommand }) {
    const [name, ...words] = [...args, ...serverCommand];
    if (name === undefined) await list(options.json);
    else {
      const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
      if (!action) throw new UsageError(`"${name}" is none of ${Object.keys(ACTIONS).join(', ')}.`);
      if (words.length !== action.takes.length)
        throw new UsageError(`It is: wirelens recordings ${name} ${action.takes.join(' ')}`);
      await action.run(words);
    }
    return EXIT.done;
  },
};

async function add(file: string, annotation: Annotation): Promise<void> {
  const recording = await OpenedRecording.open(file);
  try {
    if (annotation.type === 'note') {
      await recording.load();
      if (!summaryAt(recording, annotation.on))
        throw new UsageError(`${file} has no record ${annotation.on}.`);
    }
    annotate(recording, annotation);
  } finally {
    await recording.close();
  }
}

async function list(json?: boolean): Promise<void> {
  const facts = new LibraryFacts();
  const recordings = await facts.list();
  await facts.countErrors(recordings);
  if (json) return printJson(JSON.stringify({ recordings }));
  if (recordings.length === 0) return warn(`There are no recordings in ${libraryFolder()} yet.`);
  const rows = recordings.map((recording): Piece[] => {
    const { started, size, errors, live, problem, path } = recording;
    const state = problem ? 'unreadable' : live ? 'live' : plural(errors ?? 0, 'error');
    return [
      [new Date(started).toLocaleString('sv').slice(0, 16), 'dim'],
      [titleOf(recording), 'bold'],
      formatBytes(size),
      [state, problem || errors ? 'red' : undefined],
      [path, 'dim'],
    ];
  });
  printTable(rows, { right: [2, 3] });
}

function titleOf({ name, named, server, pinned, problem, path }: LibraryItem): string {
  const title = problem ? basename(path) : named ? `${name} (${server})` : name;
  return `${visible(clip(title, 48))}${pinned ? ' [pinned]' : ''}`;
}
