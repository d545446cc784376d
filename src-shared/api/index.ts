import { callProcedures } from './calls';
import { catalogProcedures } from './catalog';
import { editLoopProcedures } from './edit-loop';
import { exportProcedures } from './export';
import { commandProcedures } from './commands';
import { compareProcedures } from './compare';
import { findingProcedures } from './findings';
import { handshakeProcedures } from './handshake';
import { hostProcedures } from './hosts';
import { importProcedures } from './imports';
import { interceptProcedures } from './intercept';
import { loadProcedures } from './load';
import { logProcedures } from './log';
import { authorizationProcedures } from './authorization';
import { mcpAppProcedures } from './mcp-apps';
import type { Api, InputOf, OutputOf } from './procedure';
import { recordingProcedures } from './recordings';
import { replayProcedures } from './replay';
import { resultProcedures } from './results';
import { schemaProcedures } from './schemas';
import { serverProcedures } from './servers';
import { runningProcedures, servingProcedures } from './serving';
import { settingsProcedures } from './settings';
import { skillProcedures } from './skills';
import { testProcedures } from './tests';
import { workspaceProcedures } from './workspace';

/** Everything that the window can ask of the engine. */
export const procedures = {
  ...workspaceProcedures,
  ...serverProcedures,
  ...importProcedures,
  ...settingsProcedures,
  ...recordingProcedures,
  ...exportProcedures,
  ...editLoopProcedures,
  ...commandProcedures,
  ...handshakeProcedures,
  ...catalogProcedures,
  ...skillProcedures,
  ...callProcedures,
  ...runningProcedures,
  ...servingProcedures,
  ...interceptProcedures,
  ...resultProcedures,
  ...mcpAppProcedures,
  ...schemaProcedures,
  ...loadProcedures,
  ...logProcedures,
  ...authorizationProcedures,
  ...findingProcedures,
  ...hostProcedures,
  ...replayProcedures,
  ...testProcedures,
  ...compareProcedures,
};

export type Procedures = typeof procedures;
export type ProcedureName = keyof Procedures;
export type Input<Name extends ProcedureName> = InputOf<Procedures[Name]>;
export type Output<Name extends ProcedureName> = OutputOf<Procedures[Name]>;
export type EngineApi = Api<Procedures>;
