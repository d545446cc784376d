import type { SessionSummary, WorkspaceView } from '@shared/api/workspace';
import { COMMANDS } from '@shared/commands';
import { entriesOf } from '../../widgets/catalog/entries';
import { focusForm } from '../../widgets/catalog/focus-form';
import { openSavedCall } from '../../features/edit-loop/open-saved-call';
import { engine } from '../../core/engine';
import { goTo } from '../../core/navigation';
import { formatMoment } from '../../ui/dates';
import { shortcutOf } from '../../core/keys';
import { availableCommands, runCommand } from '../../core/use-command';
import { viewsOf } from '../session/views';
import { SYNONYMS } from './synonyms';

export interface PaletteItem {
  /** What it is, in a word or two. Typing that finds it too. */
  kind: string;
  label: string;
  detail?: string;
  keys?: string;
  /** Other words that find it. */
  synonyms?: string;
  run: () => unknown;
}

type Source = (workspace: WorkspaceView) => PaletteItem[] | Promise<PaletteItem[]>;

const commands: Source = () =>
  availableCommands()
    .filter((id) => id !== 'palette')
    .map((id) => ({
      kind: 'Command',
      label: COMMANDS[id].label,
      keys: shortcutOf(id),
      synonyms: SYNONYMS[id],
      run: () => runCommand(id),
    }));

/** A view that has a command is among the commands. */
const views: Source = ({ sessions, selected }) =>
  sessions
    .filter(({ id }) => id === selected)
    .flatMap((session) =>
      viewsOf(session)
        .filter(({ command }) => !command)
        .map(({ id, label }) => ({ kind: 'View', label, run: () => goTo(session.id, { tab: id }) })),
    );

const openSessions: Source = ({ sessions, selected }) =>
  sessions
    .filter(({ id }) => id !== selected)
    .map(({ id, label, live, target }) => ({
      kind: live ? 'Server' : 'Recording',
      label,
      detail: `open · ${target}`,
      run: () => engine.select({ session: id }),
    }));

const savedServers: Source = async ({ sessions }) =>
  (await engine.savedServers({}))
    .filter(({ name }) => !sessions.some((session) => session.live && session.name === name))
    .map(({ name, target, problem }) => ({
      kind: 'Server',
      label: name,
      detail: target ?? problem,
      run: () => engine.connectSaved({ name }),
    }));

const savedCalls: Source = async () =>
  (await engine.savedCalls({})).map((call) => ({
    kind: 'Saved call',
    label: call.name,
    detail: `${call.tool} on ${call.server}`,
    run: () => openSavedCall(call),
  }));

const recordings: Source = async ({ sessions }) =>
  (await engine.recentRecordings({}))
    .filter(({ path }) => !sessions.some((session) => session.path === path))
    .map(({ title, failed, path, started }) => ({
      kind: 'Recording',
      label: title,
      detail: formatMoment(started) + (failed ? ' · failed' : ''),
      run: () => engine.openRecording({ path }),
    }));

const LISTS = [
  { list: 'tools', tab: 'tools', kind: 'Tool' },
  { list: 'resources', tab: 'resources', kind: 'Resource' },
  { list: 'templates', tab: 'resources', kind: 'Template' },
  { list: 'prompts', tab: 'prompts', kind: 'Prompt' },
  { list: 'skills', tab: 'skills', kind: 'Skill' },
] as const;

async function itemsOf({ id: session, name: server }: SessionSummary, here: boolean): Promise<PaletteItem[]> {
  const lists = LISTS.map(async ({ list, tab, kind }) =>
    entriesOf([[list, (await engine.list({ session, kind: list })).items]]).map(({ id, name, detail }) => ({
      kind,
      label: name,
      detail: here ? detail : `in ${server}`,
      async run() {
        goTo(session, { tab, [tab]: id });
        await engine.select({ session });
        focusForm(name);
      },
    })),
  );
  return (await Promise.all(lists)).flat();
}

/** What the session on screen offers, then what the other connected servers do. */
const offerings: Source = async ({ sessions, selected }) => {
  const here = sessions.filter(({ id }) => id === selected).map((session) => itemsOf(session, true));
  const others = sessions.filter(({ id, live }) => live && id !== selected);
  return (await Promise.all([...here, ...others.map((session) => itemsOf(session, false))])).flat();
};

/** In the order in which equal matches are listed. */
export const PALETTE_SOURCES: Source[] = [
  openSessions,
  savedServers,
  savedCalls,
  commands,
  views,
  offerings,
  recordings,
];
