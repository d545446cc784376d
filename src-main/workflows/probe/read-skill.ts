import { type Skill, SKILL_LIMITS } from '@shared/skills';
import { verifyFile } from '../../analysis/skills/verify';
import type { Conversation } from '../../connect/client/conversation';

/**
 * Reads a skill's files as a host that loads it does: it goes no further if SKILL.md fails verification, and stays
 * within the skill's directory and the extension's limits. The rules report what is wrong. Gives the number of reads.
 */
export async function readSkill(conversation: Conversation, skill: Skill): Promise<number> {
  const files = skill.files.filter(({ uri }) => uri.startsWith(skill.directory)).slice(0, SKILL_LIMITS.files);
  let bytes = 0;
  for (const [position, file] of files.entries()) {
    bytes += file.size ?? 0;
    if (bytes > SKILL_LIMITS.bytes) return position;
    const { field, value } = await conversation.call('resources/read', { uri: file.uri }).outcome;
    if (position === 0 && (field === 'error' || (await verifyFile(skill, file, value)))) return 1;
  }
  return files.length;
}
