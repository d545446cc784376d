import type { Handlers } from '@shared/api/procedure';
import type { replayProcedures, ReplayTarget } from '@shared/api/replay';
import type { ServerConfig } from '@shared/server-config';
import { planSteps, readStep, type Step } from '../../analysis/diff/plan';
import { listResponse } from '../../analysis/diff/responses';
import { saveIgnored } from '../../analysis/diff/saved-rules';
import { sideBySide } from '../../analysis/diff/side-by-side';
import { understand } from '../../workflows/host-config/understand';
import { annotate } from '../../recording/store/annotations';
import { OpenedRecording } from '../../recording/store/opened-recording';
import {
  launchFacts,
  maskedSecrets,
  recordedServer,
  runsCode,
  withInheritedSecrets,
  withSecrets,
} from '../../workflows/replay/recorded-server';
import { ReplayJob } from '../../workflows/replay/replay-job';
import { loadServer } from '../../connect/config/saved-servers';
import { expandVariables } from '../../connect/config/variables';
import { LiveSession } from './live-session';
import type { Session } from './session';
import type { Workspace } from './workspace';

interface Replays {
  plan?: { records: number; steps: Step[] };
  /** Set once the user has confirmed the recording's server. */
  secrets?: Record<string, string>;
  job?: ReplayJob;
}

export function replayHandlers(workspace: Workspace): Handlers<typeof replayProcedures> {
  const states = new WeakMap<Session, Replays>();
  const stateOf = (id: string): Replays => {
    const session = workspace.session(id);
    const known = states.get(session);
    if (known) return known;
    const state: Replays = {};
    states.set(session, state);
    session.dependents.add({ close: async () => state.job?.close() });
    return state;
  };

  const planOf = async (id: string): Promise<Step[]> => {
    const { recording } = workspace.session(id);
    if (recording instanceof OpenedRecording) await recording.load();
    const state = stateOf(id);
    const records = recording.count;
    if (state.plan?.records !== records) state.plan = { records, steps: planSteps(recording) };
    return state.plan.steps;
  };

  const serverFor = async (id: string, target: ReplayTarget): Promise<ServerConfig> => {
    if (target.kind === 'saved') return expandVariables(await loadServer(target.name));
    if (target.kind === 'typed') return typedServer(target.text);
    const session = workspace.session(id);
    if (session instanceof LiveSession) return session.connection.server;
    const secrets = (stateOf(id).secrets = target.secrets ?? stateOf(id).secrets);
    if (!secrets) throw new Error('The recording’s server has not been confirmed.');
    return withSecrets((await ownServer(session)).server, secrets);
  };

  return {
    replayPlan: async ({ session }) =>
      (await planOf(session)).map(({ flows: _flows, list: _list, ...step }) => step),

    async replayConsent({ session: id, again }) {
      const session = workspace.session(id);
      if (session instanceof LiveSession || (stateOf(id).secrets && !again)) return undefined;
      const { server, savedAs } = await ownServer(session);
      const facts = launchFacts(session.recording.header);
      return { facts, runsCode: runsCode(server), savedAs, secrets: maskedSecrets(server) };
    },

    async startReplay({ session: id, target, steps: numbers, pause }) {
      const [server, steps] = [await serverFor(id, target), await planOf(id)];
      const wanted = new Set(numbers);
      const chosen = steps.filter(({ number }) => wanted.has(number));
      const state = stateOf(id);
      const earlier = state.job;
      // A double press must not send the calls twice.
      if (earlier?.state === 'running') return;
      const changed = (): void => {
        workspace.changed(`replay:${id}`);
        if (state.job?.state === 'ended') workspace.changed('recordings');
      };
      const job = (state.job = new ReplayJob(
        workspace.session(id).recording,
        steps,
        chosen,
        server,
        changed,
      ));
      await earlier?.close();
      job.go(pause);
      workspace.changed('recordings');
    },
    continueReplay: ({ session, pause }) => stateOf(session).job?.go(pause),
    stopReplay: ({ session }) => stateOf(session).job?.stop(),
    replay: ({ session }) => stateOf(session).job?.view(),

    async replayStep({ session, number }) {
      const step = (await planOf(session))[number - 1];
      if (!step) throw new Error(`The recording has no step ${number}.`);
      const detail = stateOf(session).job?.detail(number);
      if (detail) return detail;
      const { response, listing } = readStep(step, false);
      const recorded = (listing && listResponse(listing, false, true)) ?? response;
      return { ...sideBySide(recorded, undefined, []), replaced: [] };
    },

    async acceptReplay({ session }) {
      const { job } = stateOf(session);
      if (!job || job.state === 'running') throw new Error('There is no finished replay to save.');
      await job.stop();
      const { annotations, header } = workspace.session(session).recording;
      const { recording } = job.replay.connection;
      const name = (annotations.name ?? header.server.name).replace(/( baseline)?$/, ' baseline');
      annotate(recording, { type: 'name', name });
      annotate(recording, { type: 'pin', pinned: true });
      saveIgnored(recording, annotations.ignoredPaths);
      return workspace.openRecording(recording.path);
    },
  };
}

async function ownServer({ recording }: Session): Promise<{ server: ServerConfig; savedAs?: string }> {
  const found = await recordedServer(recording.header);
  if (!found)
    throw new Error('The recording does not say how to reach its server. Choose another one to run it on.');
  return { ...found, server: withInheritedSecrets(found.server) };
}

function typedServer(text: string): ServerConfig {
  if (text.trim() === '') throw new Error('Type the command line or URL of the server to run it on.');
  const { servers, problems } = understand(text);
  const [server, second] = servers;
  if (!server || second) throw new Error(problems[0] ?? 'That names several servers. A replay runs on one.');
  return server;
}
