import { type EngineApi, procedures, type Procedures } from '@shared/api';
import { type Handlers, validated } from '@shared/api/procedure';
import { callHandlers } from './call-handlers';
import { catalogHandlers } from './catalog-handlers';
import { commandHandlers } from './command-handlers';
import { compareHandlers } from './compare-handlers';
import { editLoopHandlers } from './edit-loop-handlers';
import { exportHandlers } from './export-handlers';
import { findingHandlers } from './finding-handlers';
import { handshakeHandlers } from './handshake-handlers';
import { hostsHandlers } from './hosts-handlers';
import { importHandlers } from './import-handlers';
import { interceptHandlers } from './intercept-handlers';
import { loadHandlers } from './load-handlers';
import { logHandlers } from './log-handlers';
import { loginHandlers } from './login-handlers';
import { mcpAppHandlers } from './mcp-app-handlers';
import { recordingHandlers } from './recording-handlers';
import { replayHandlers } from './replay-handlers';
import { resultHandlers } from './result-handlers';
import { schemaHandlers } from './schema-handlers';
import { serverHandlers } from './server-handlers';
import { servingHandlers } from './serving-handlers';
import { settingsHandlers } from './settings-handlers';
import { skillHandlers } from './skill-handlers';
import { testHandlers } from './test-handlers';
import type { Workspace } from './workspace';
import { workspaceHandlers } from './workspace-handlers';

/** The engine as the window sees it. */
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
    ...skillHandlers(workspace),
    ...callHandlers(workspace),
    ...servingHandlers(workspace),
    ...interceptHandlers(workspace),
    ...resultHandlers(workspace),
    ...mcpAppHandlers(workspace),
    ...schemaHandlers(),
    ...loadHandlers(workspace),
    ...logHandlers(workspace),
    ...loginHandlers(workspace),
    ...findingHandlers(workspace),
    ...hostsHandlers(workspace),
    ...replayHandlers(workspace),
    ...testHandlers(workspace),
    ...compareHandlers(workspace),
  };
  return validated(procedures, handlers);
}
