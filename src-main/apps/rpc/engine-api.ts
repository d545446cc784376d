import { type EngineApi, procedures, type Procedures } from '@shared/api';
import { compareProcedures } from '@shared/api/compare';
import { exportProcedures } from '@shared/api/export';
import { hostProcedures } from '@shared/api/hosts';
import { importProcedures } from '@shared/api/imports';
import { interceptProcedures } from '@shared/api/intercept';
import { loadProcedures } from '@shared/api/load';
import { replayProcedures } from '@shared/api/replay';
import { servingProcedures } from '@shared/api/serving';
import { type Handlers, validated } from '@shared/api/procedure';
import { callHandlers } from './call-handlers';
import { catalogHandlers } from './catalog-handlers';
import { commandHandlers } from './command-handlers';
import { editLoopHandlers } from './edit-loop-handlers';
import { findingHandlers } from './finding-handlers';
import { handshakeHandlers } from './handshake-handlers';
import { logHandlers } from './log-handlers';
import { authorizationHandlers } from './authorization-handlers';
import { mcpAppHandlers } from './mcp-app-handlers';
import { onDemand } from './on-demand';
import { recordingHandlers } from './recording-handlers';
import { resultHandlers } from './result-handlers';
import { runningHandlers } from './running-handlers';
import { schemaHandlers } from './schema-handlers';
import { serverHandlers } from './server-handlers';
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
    ...settingsHandlers(workspace),
    ...recordingHandlers(workspace),
    ...editLoopHandlers(workspace),
    ...commandHandlers(workspace),
    ...handshakeHandlers(workspace),
    ...catalogHandlers(workspace),
    ...skillHandlers(workspace),
    ...callHandlers(workspace),
    ...runningHandlers(workspace),
    ...resultHandlers(workspace),
    ...mcpAppHandlers(workspace),
    ...schemaHandlers(),
    ...logHandlers(workspace),
    ...authorizationHandlers(workspace),
    ...findingHandlers(workspace),
    ...testHandlers(workspace),
    ...onDemand(exportProcedures, async () => (await import('./export-handlers')).exportHandlers(workspace)),
    ...onDemand(compareProcedures, async () =>
      (await import('./compare-handlers')).compareHandlers(workspace),
    ),
    ...onDemand(replayProcedures, async () => (await import('./replay-handlers')).replayHandlers(workspace)),
    ...onDemand(hostProcedures, async () => (await import('./hosts-handlers')).hostsHandlers(workspace)),
    ...onDemand(loadProcedures, async () => (await import('./load-handlers')).loadHandlers(workspace)),
    ...onDemand(interceptProcedures, async () =>
      (await import('./intercept-handlers')).interceptHandlers(workspace),
    ),
    ...onDemand(importProcedures, async () => (await import('./import-handlers')).importHandlers(workspace)),
    ...onDemand(servingProcedures, async () =>
      (await import('./serving-handlers')).servingHandlers(workspace),
    ),
  };
  return validated(procedures, handlers);
}
