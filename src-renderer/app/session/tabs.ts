import type { SessionSummary } from '@shared/api/workspace';
import type { CommandId } from '@shared/commands';
import { dig } from '@shared/json/values';
import type { ListKind } from '@shared/lists';
import { isModern, TASKS_EXTENSION } from '@shared/revisions';
import type { ComponentType } from 'react';
import { ComparePane } from '../../features/compare/ComparePane';
import { FindingsMark, FindingsPane } from '../../features/findings/FindingsPane';
import { PromptsPane } from '../../features/prompts/PromptsPane';
import { RawPane } from '../../features/raw/RawPane';
import { ReplayPane } from '../../features/replay/ReplayPane';
import { ResourcesPane } from '../../features/resources/ResourcesPane';
import { TasksPane } from '../../features/tasks/TasksPane';
import { ToolsPane } from '../../features/tools/ToolsPane';
import { HandshakeView } from './HandshakeView';

export interface SessionTab {
  /** What `goTo` calls it. */
  id: string;
  label: string;
  Pane: ComponentType;
  /** The command that shows it. */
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

export const TABS: SessionTab[] = [
  { id: 'handshake', label: 'Handshake', Pane: HandshakeView, command: 'showHandshake' },
  { id: 'tools', label: 'Tools', Pane: ToolsPane, command: 'showTools', counts: ['tools'] },
  {
    id: 'resources',
    label: 'Resources',
    Pane: ResourcesPane,
    command: 'showResources',
    counts: ['resources', 'templates'],
  },
  { id: 'prompts', label: 'Prompts', Pane: PromptsPane, command: 'showPrompts', counts: ['prompts'] },
  { id: 'tasks', label: 'Tasks', Pane: TasksPane, command: 'showTasks', shown: hasTasks },
  { id: 'raw', label: 'Raw', Pane: RawPane, command: 'showRaw', shown: ({ live }) => live },
  { id: 'findings', label: 'Findings', Pane: FindingsPane, command: 'showFindings', Mark: FindingsMark },
  { id: 'replay', label: 'Replay', Pane: ReplayPane, command: 'showReplay', tall: true },
  { id: 'compare', label: 'Compare', Pane: ComparePane, command: 'showCompare', tall: true },
];
