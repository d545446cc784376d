import { type EngineApi, type ProcedureName, procedures, type Procedures } from '@shared/api';
import type { Handlers } from '@shared/api/procedure';
import { z } from 'zod';
import { callHandlers } from './call-handlers';
import { catalogHandlers } from './catalog-handlers';
import { commandHandlers } from './command-handlers';
import { compareHandlers } from './compare-handlers';
import { editLoopHandlers } from './edit-loop-handlers';
import { exportHandlers } from './export-handlers';
import { findingHandlers } from './finding-handlers';
import { handshakeHandlers } from './handshake-handlers';
import { importHandlers } from './import-handlers';
import { logHandlers } from './log-handlers';
import { loginHandlers } from './login-handlers';
import { recordingHandlers } from './recording-handlers';
import { replayHandlers } from './replay-handlers';
import { resultHandlers } from './result-handlers';
import { schemaHandlers } from './schema-handlers';
import { serverHandlers } from './server-handlers';
import { servingHandlers } from './serving-handlers';
import { settingsHandlers } from './settings-handlers';
import type { Workspace } from './workspace';
import { workspaceHandlers } from './workspace-handlers';

/** The engine as the window sees it. Every input is checked before its handler runs. */
export function createEngineApi(workspace: Workspace): EngineApi {
  const handlers: Handlers<Procedures> = {
    ...workspaceHandlers(workspace),
    ...serverHandlers(workspace),
    ...importHandlers(workspace),
    ...settingsHandlers(workspace),
    ...recordingHandlers(workspace),
    ...exportHandlers(workspace),
    ...editLoopHandlers(workspace),
    ...commandHandlers(workspace),
    ...handshakeHandlers(workspace),
    ...catalogHandlers(workspace),
    ...callHandlers(workspace),
    ...servingHandlers(workspace),
    ...resultHandlers(workspace),
    ...schemaHandlers(),
    ...logHandlers(workspace),
    ...loginHandlers(workspace),
    ...findingHandlers(workspace),
    ...replayHandlers(workspace),
    ...compareHandlers(workspace),
  };
  const guarded = (name: ProcedureName) => async (input: unknown) => {
    const checked = procedures[name].input.safeParse(input);
    if (!checked.success) throw new Error(z.prettifyError(checked.error));
    return handlers[name](checked.data as never);
  };
  const names = Object.keys(procedures) as ProcedureName[];
  return Object.assign(
    Object.create(null) as object,
    Object.fromEntries(names.map((name) => [name, guarded(name)])),
  ) as EngineApi;
}
