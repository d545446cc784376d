import type { SessionSummary } from '@shared/api/workspace';
import type { CommandId } from '@shared/commands';
import { dig } from '@shared/json/values';
import { declares, type ListKind, LISTS } from '@shared/lists';
import { isModern, TASKS_EXTENSION } from '@shared/protocol-versions';
import {
  AppWindow,
  BookOpen,
  Braces,
  CirclePause,
  Files,
  FlaskConical,
  GitCompare,
  Handshake,
  ListTodo,
  type LucideIcon,
  MessageSquareText,
  Repeat2,
  Stethoscope,
  Wrench,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { usePlace } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { ComparePane } from '../../features/compare/ComparePane';
import { FindingsMark, FindingsPane } from '../../features/findings/FindingsPane';
import { HostsMark, HostsPane } from '../../features/hosts/HostsPane';
import { InterceptMark, InterceptPane } from '../../features/intercept/InterceptPane';
import { mayIntercept } from '../../features/intercept/use-interception';
import { PromptsPane } from '../../features/prompts/PromptsPane';
import { RawPane } from '../../features/raw/RawPane';
import { ReplayPane } from '../../features/replay/ReplayPane';
import { ResourcesPane } from '../../features/resources/ResourcesPane';
import { SkillsPane } from '../../features/skills/SkillsPane';
import { TasksPane } from '../../features/tasks/TasksPane';
import { TestsMark, TestsPane } from '../../features/tests/TestsPane';
import { ToolsPane } from '../../features/tools/ToolsPane';
import { HandshakeView } from './HandshakeView';

/** All that the sidebar, the palette and the session's layout know of a view. */
export interface View {
  /** What `goTo` calls it. */
  id: string;
  label: string;
  group: 'inspect' | 'check' | 'test';
  /** Stands for it in the folded sidebar. */
  icon: LucideIcon;
  Pane: ComponentType;
  /** Gives it a menu item and keys. The palette finds it without. */
  command?: CommandId;
  /** The lists whose items are counted beside the label. */
  counts?: ListKind[];
  /** Anything else beside the label. */
  Mark?: ComponentType;
  /** It takes most of the log's height. */
  tall?: boolean;
  shown?: (session: SessionSummary) => boolean;
}

function hasTasks({ peer }: SessionSummary): boolean {
  const path = isModern(peer?.protocolVersion) ? ['extensions', TASKS_EXTENSION] : ['tasks'];
  return dig(peer?.capabilities, ...path) !== undefined;
}

/** In the sidebar's order. */
const VIEWS: [View, ...View[]] = [
  {
    id: 'handshake',
    label: 'Handshake',
    group: 'inspect',
    icon: Handshake,
    Pane: HandshakeView,
    command: 'showHandshake',
  },
  {
    id: 'tools',
    label: 'Tools',
    group: 'inspect',
    icon: Wrench,
    Pane: ToolsPane,
    command: 'showTools',
    counts: ['tools'],
  },
  {
    id: 'resources',
    label: 'Resources',
    group: 'inspect',
    icon: Files,
    Pane: ResourcesPane,
    command: 'showResources',
    counts: ['resources', 'templates'],
  },
  {
    id: 'prompts',
    label: 'Prompts',
    group: 'inspect',
    icon: MessageSquareText,
    Pane: PromptsPane,
    command: 'showPrompts',
    counts: ['prompts'],
  },
  {
    id: 'skills',
    label: 'Skills',
    group: 'inspect',
    icon: BookOpen,
    Pane: SkillsPane,
    counts: ['skills'],
    shown: ({ peer }) => declares(peer?.capabilities, LISTS.skills),
  },
  {
    id: 'tasks',
    label: 'Tasks',
    group: 'inspect',
    icon: ListTodo,
    Pane: TasksPane,
    command: 'showTasks',
    shown: hasTasks,
  },
  {
    id: 'raw',
    label: 'Raw',
    group: 'inspect',
    icon: Braces,
    Pane: RawPane,
    command: 'showRaw',
    shown: ({ live }) => live,
  },

  {
    id: 'findings',
    label: 'Findings',
    group: 'check',
    icon: Stethoscope,
    Pane: FindingsPane,
    command: 'showFindings',
    Mark: FindingsMark,
  },
  {
    id: 'hosts',
    label: 'Hosts',
    group: 'check',
    icon: AppWindow,
    Pane: HostsPane,
    Mark: HostsMark,
    tall: true,
  },

  {
    id: 'tests',
    label: 'Tests',
    group: 'test',
    icon: FlaskConical,
    Pane: TestsPane,
    Mark: TestsMark,
    tall: true,
  },
  {
    id: 'replay',
    label: 'Replay',
    group: 'test',
    icon: Repeat2,
    Pane: ReplayPane,
    command: 'showReplay',
    tall: true,
  },
  {
    id: 'compare',
    label: 'Compare',
    group: 'test',
    icon: GitCompare,
    Pane: ComparePane,
    command: 'showCompare',
    tall: true,
  },
  {
    id: 'intercept',
    label: 'Intercept',
    group: 'test',
    icon: CirclePause,
    Pane: InterceptPane,
    Mark: InterceptMark,
    shown: mayIntercept,
  },
];

/** The views that apply. The `chosen` one stays, so that a restart does not move the user. */
export function viewsOf(session: SessionSummary, chosen?: string): View[] {
  return VIEWS.filter(({ id, shown }) => id === chosen || (shown?.(session) ?? true));
}

/** The handshake until there is a server to show the tools of. */
export function useCurrentView(): View {
  const { id, peer } = useSession();
  const wanted = usePlace(id, 'tab') ?? (peer && 'tools');
  return VIEWS.find((view) => view.id === wanted) ?? VIEWS[0];
}
