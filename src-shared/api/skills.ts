import { z } from 'zod';
import type { SkillFile } from '../skills';
import { session, takes } from './procedure';

export interface SkillFileView extends SkillFile {
  /** Within the skill's directory. */
  path: string;
  /** By its latest read. `no digest`: it was read, and the entry gives nothing to verify its bytes against. */
  state: 'not read' | 'verified' | 'no digest' | 'failed';
  problem?: string;
}

const skill = { session, position: z.number().int().nonnegative() };

export const skillProcedures = {
  /** `seq` is the list's, so that a new list is a new request. Topic `calls`. */
  skillFiles: takes({ ...skill, seq: z.number().optional() }).gives<SkillFileView[]>(),
  /** Reads the skill's files as a host does. */
  readSkill: takes(skill).gives(),
};
