import type { Handlers } from '@shared/api/procedure';
import type { skillProcedures } from '@shared/api/skills';
import { skillFrom } from '@shared/skills';
import { fileStates, readsSince } from '../../analysis/skills/file-states';
import { catalogOf } from '../../recording/flows/list-view';
import { readSkill } from '../../workflows/probe/read-skill';
import type { Workspace } from './workspace';

export function skillHandlers(workspace: Workspace): Handlers<typeof skillProcedures> {
  return {
    skillFiles({ session, position }) {
      const { recording } = workspace.session(session);
      const { items, view } = catalogOf(recording, 'skills');
      const item = items[position];
      return item ? fileStates(skillFrom(item.value), readsSince(recording, view.seq ?? 0)) : [];
    },
    async readSkill({ session, position }) {
      const { connection, recording } = workspace.live(session);
      const item = catalogOf(recording, 'skills').items[position];
      if (!item) throw new Error('The server no longer lists this skill.');
      await readSkill(await connection.ready(), skillFrom(item.value));
    },
  };
}
