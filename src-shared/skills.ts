// A skill's entry, as the extension io.modelcontextprotocol/skills lists it.
import { asArray, asNumber, asString, dig } from './json/values';

/** What every host must be able to load. */
export const SKILL_LIMITS = { files: 512, bytes: 16 * 2 ** 20 };

/** Captures the YAML at the start of a Markdown file. */
export const FRONT_MATTER = /^---[ \t]*\r?\n([^]*?\n)??---[ \t]*(?:\r?\n|$)/;

export interface SkillFile {
  uri: string;
  digest?: string;
  size?: number;
}

export interface Skill {
  /** Of its SKILL.md. */
  uri: string;
  /** Up to and with the slash before SKILL.md. */
  directory: string;
  frontmatter: unknown;
  /** SKILL.md comes first. It is the only one known of a skill whose `resources` are "dynamic". */
  files: [SkillFile, ...SkillFile[]];
}

export function skillFrom(entry: unknown): Skill {
  const uri = asString(dig(entry, 'uri')) ?? '';
  const listed = asArray(dig(entry, 'resources')).map((file): SkillFile => ({
    uri: asString(dig(file, 'uri')) ?? '',
    digest: asString(dig(file, 'digest')),
    size: asNumber(dig(file, 'size')),
  }));
  return {
    uri,
    directory: uri.slice(0, uri.lastIndexOf('/') + 1),
    frontmatter: dig(entry, 'frontmatter'),
    files: [listed.find((file) => file.uri === uri) ?? { uri }, ...listed.filter((file) => file.uri !== uri)],
  };
}

export const sizeOfSkill = ({ files }: Skill): number => files.reduce((sum, { size = 0 }) => sum + size, 0);
