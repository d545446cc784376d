import type { commandProcedures } from '@shared/api/commands';
import type { Handlers } from '@shared/api/procedure';
import type { Workspace } from './workspace';

export function commandHandlers({ host }: Workspace): Handlers<typeof commandProcedures> {
  return { offerCommands: ({ commands }) => host.offerCommands(commands) };
}
