import type { JsonPath } from '@shared/json/text';
import { asArray, dig } from '@shared/json/values';
import { type Skill, type SkillFile, skillFrom } from '@shared/skills';
import type { ObservedMessage } from './observed';

/** The entries in a response to `skills/list` or `skills/get`. */
export function skillEntriesIn({ method, message }: ObservedMessage): { entry: unknown; path: JsonPath }[] {
  const { result } = message.value;
  if (method === 'skills/get' && dig(result, 'skill'))
    return [{ entry: dig(result, 'skill'), path: ['result', 'skill'] }];
  if (method !== 'skills/list') return [];
  return asArray(dig(result, 'skills')).map((entry, at) => ({ entry, path: ['result', 'skills', at] }));
}

/** The latest entry of each skill, as a host holds them. */
export class ListedSkills {
  private readonly skills = new Map<string, Skill>();
  /** By a file's URI, then its skill's. A file of a nested skill is in two. */
  private readonly files = new Map<string, Map<string, SkillFile>>();

  take(seen: ObservedMessage): void {
    for (const { entry } of skillEntriesIn(seen)) {
      const skill = skillFrom(entry);
      for (const { uri } of this.skills.get(skill.uri)?.files ?? []) this.files.get(uri)?.delete(skill.uri);
      this.skills.set(skill.uri, skill);
      for (const file of skill.files)
        this.files.set(file.uri, (this.files.get(file.uri) ?? new Map()).set(skill.uri, file));
    }
  }

  /** The entries that name the URI which this message requests or responds about. */
  about({ call }: ObservedMessage): { skill: Skill; file: SkillFile }[] {
    const holders = this.files.get(String(dig(call?.params, 'uri'))) ?? [];
    return [...holders].flatMap(([uri, file]) => {
      const skill = this.skills.get(uri);
      return skill ? { skill, file } : [];
    });
  }

  clear(): void {
    this.skills.clear();
    this.files.clear();
  }
}
