// What a host checks before it uses a skill's file.
import { createHash } from 'node:crypto';
import { clip, formatCount, messageOf } from '@shared/format';
import { compareJson } from '@shared/json/compare';
import { formatPath } from '@shared/json/text';
import { asArray, asString, dig } from '@shared/json/values';
import { FRONT_MATTER, type Skill, type SkillFile } from '@shared/skills';

/** A file's bytes in the result of `resources/read`, and where they are. */
export function fileIn(result: unknown, uri: string): { bytes: Buffer; position: number } | undefined {
  const contents = asArray(dig(result, 'contents'));
  const position = contents.length === 1 ? 0 : contents.findIndex((each) => dig(each, 'uri') === uri);
  const [text, blob] = ['text', 'blob'].map((field) => asString(dig(contents[position], field)));
  if (text !== undefined) return { bytes: Buffer.from(text), position };
  return blob === undefined ? undefined : { bytes: Buffer.from(blob, 'base64'), position };
}

/** Why a host must not use what `resources/read` gave for this file, as the rest of a sentence about the file. */
export async function verifyFile(
  skill: Skill,
  { uri, size, digest }: SkillFile,
  result: unknown,
): Promise<string | undefined> {
  const bytes = fileIn(result, uri)?.bytes;
  if (!bytes) return 'came with no content';
  if (size !== undefined && bytes.length !== size)
    return `has ${formatCount(bytes.length)} bytes, but its entry says ${formatCount(size)}`;
  const actual = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
  if (digest !== undefined && actual !== digest)
    return `has the digest ${actual}, but its entry says ${clip(digest, 80)}`;
  return uri === skill.uri
    ? frontMatterProblem(new TextDecoder().decode(bytes), skill.frontmatter)
    : undefined;
}

async function frontMatterProblem(text: string, listed: unknown): Promise<string | undefined> {
  const found = FRONT_MATTER.exec(text);
  if (!found) return 'does not begin with front matter between two lines of ---';
  const { parse } = await import('yaml');
  let written: string;
  try {
    written = JSON.stringify(parse(found[1] ?? '', { logLevel: 'error' }) ?? {});
  } catch (error) {
    return `has front matter that is not YAML (${clip(messageOf(error).split('\n')[0] ?? '', 200)})`;
  }
  const [difference] = compareJson(written, JSON.stringify(listed ?? {}));
  if (!difference) return undefined;
  const [inFile, inEntry] = [difference.before, difference.after].map((value) =>
    clip(value ?? 'nothing', 200),
  );
  return `has ${inFile} at ${formatPath(difference.path)} of its front matter, but its entry has ${inEntry}`;
}
