// Which files of a skill have been read in a recording, and whether they were as listed.
import type { SkillFileView } from '@shared/api/skills';
import { describeError } from '@shared/messages';
import type { Skill } from '@shared/skills';
import type { Flow } from '../../recording/flows/flow';
import { latestFlows } from '../../recording/flows/flows';
import type { Recording } from '../../recording/store/recording';
import { verifyFile } from './verify';

/** By URI, the latest read since `listedSeq` that got its response. An earlier one may be of another version. */
export function readsSince(recording: Recording, listedSeq: number): Map<string, Flow> {
  const reads = new Map<string, Flow>();
  for (const flow of latestFlows(recording, 'resources/read')) {
    if (flow.seq < listedSeq) break;
    if (!reads.has(flow.name) && flow.responsePlace) reads.set(flow.name, flow);
  }
  return reads;
}

export function fileStates(skill: Skill, reads: Map<string, Flow>): Promise<SkillFileView[]> {
  const states = skill.files.map(async (file): Promise<SkillFileView> => {
    const path = file.uri.startsWith(skill.directory) ? file.uri.slice(skill.directory.length) : file.uri;
    const response = reads.get(file.uri)?.response;
    if (!response) return { ...file, path, state: 'not read' };
    const problem =
      response.field === 'error'
        ? `cannot be read: ${describeError(response.value)}`
        : await verifyFile(skill, file, response.value);
    if (problem) return { ...file, path, state: 'failed', problem: `${path} ${problem}.` };
    return { ...file, path, state: file.digest === undefined ? 'no digest' : 'verified' };
  });
  return Promise.all(states);
}
