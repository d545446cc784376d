import type { Handlers } from '@shared/api/procedure';
import type { runningProcedures } from '@shared/api/serving';
import { Running } from '../../proxy/tap/running';
import type { Workspace } from './workspace';

export function runningHandlers(workspace: Workspace): Handlers<typeof runningProcedures> {
  const running = new Running(() => workspace.changed('recordings'));
  const urlOf = (path: string): string | undefined =>
    [...workspace.sessions.values()].find(({ recording, url }) => url && recording.path === path)?.url;
  return { running: async () => (await running.list()).map((view) => ({ ...view, url: urlOf(view.path) })) };
}
