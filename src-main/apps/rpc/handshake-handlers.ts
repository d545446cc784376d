import type { handshakeProcedures } from '@shared/api/handshake';
import type { Handlers } from '@shared/api/procedure';
import { handshakeOf } from '../../analysis/present/handshake';
import type { Workspace } from './workspace';

export function handshakeHandlers(workspace: Workspace): Handlers<typeof handshakeProcedures> {
  return { handshake: ({ session }) => handshakeOf(workspace.session(session).recording) };
}
