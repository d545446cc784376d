// Rules of the extension io.modelcontextprotocol/skills.
import { formatBytes, formatCount, plural } from '@shared/format';
import type { JsonPath } from '@shared/json/text';
import { asArray, asString, dig } from '@shared/json/values';
import { describeError, errorOf, needsInput } from '@shared/messages';
import { sizeOfSkill, SKILL_LIMITS, skillFrom } from '@shared/skills';
import { verifyFile } from '../../skills/verify';
import { skillEntriesIn } from '../listed-skills';
import { type Family, quote } from '../rule';

const SPEC = 'https://github.com/modelcontextprotocol/ext-skills/blob/main/specification/stable/skills.mdx';
const NAME = /^[\p{Ll}\p{Lo}\p{N}]+(?:-[\p{Ll}\p{Lo}\p{N}]+)*$/u;
const MOST_CHARACTERS = { name: 64, description: 1024 };

/** What the shape of the result cannot say: how an entry's fields have to agree. */
function* entryProblems(entry: unknown): Generator<[problem: string, path: JsonPath]> {
  const { uri, directory, frontmatter } = skillFrom(entry);
  for (const [field, most] of Object.entries(MOST_CHARACTERS)) {
    const text = asString(dig(frontmatter, field));
    const length = text === undefined ? 1 : Array.from(text).length;
    if (length === 0 || length > most)
      yield [`has a ${field} of ${formatCount(length)} characters, not 1 to ${most}`, ['frontmatter', field]];
  }
  const name = asString(dig(frontmatter, 'name'));
  if (name && !NAME.test(name))
    yield [
      `has the name ${quote(name)}, which is not lower-case words joined by single hyphens`,
      ['frontmatter', 'name'],
    ];
  if (name && !uri.endsWith(`/${name}/SKILL.md`))
    yield [`has a URI that does not end in ${quote(`/${name}/SKILL.md`)}`, ['uri']];

  const resources = dig(entry, 'resources');
  const uris = new Set<string>();
  for (const [position, resource] of asArray(resources).entries()) {
    const file = asString(dig(resource, 'uri'));
    if (file === undefined) continue;
    const path = ['resources', position, 'uri'];
    if (!file.startsWith(directory) || /(?:^|\/)(?:\.|%2e){2}(?:\/|$)/i.test(file.slice(directory.length)))
      yield [`lists ${quote(file, 200)}, which is outside its directory`, path];
    else if (uris.has(file)) yield [`lists ${quote(file, 200)} twice`, path];
    uris.add(file);
  }
  if (Array.isArray(resources) && !uris.has(uri)) yield ['does not list its own SKILL.md', ['resources']];
}

export const skillRules: Family = {
  name: 'Skills',
  rules: [
    {
      id: 'invalid-skill',
      severity: 'error',
      title: 'A skill with an invalid entry',
      why: 'A host builds its list of skills from the entries, and does not load one that is invalid.',
      fix: 'Serve the skill as skill://NAME/SKILL.md, with NAME as in its front matter. List each file of its directory once, SKILL.md too.',
      spec: `${SPEC}#skill-entries`,
      watch: (report) => ({
        response(seen) {
          for (const { entry, path } of skillEntriesIn(seen))
            for (const [problem, within] of entryProblems(entry))
              report(seen, `The skill ${quote(dig(entry, 'uri'), 200)} ${problem}.`, {
                path: [...path, ...within],
              });
        },
      }),
    },
    {
      id: 'large-skill',
      severity: 'warning',
      title: 'A skill past the limits',
      why: `Hosts have to load skills of up to ${SKILL_LIMITS.files} files and 16 MiB, and may refuse larger ones.`,
      fix: 'Split the skill, or serve its large files as ordinary resources.',
      spec: `${SPEC}#limits`,
      watch: (report) => ({
        response(seen) {
          for (const { entry, path } of skillEntriesIn(seen)) {
            const skill = skillFrom(entry);
            const size = sizeOfSkill(skill);
            if (skill.files.length > SKILL_LIMITS.files || size > SKILL_LIMITS.bytes)
              report(
                seen,
                `The skill ${quote(skill.uri, 200)} has ${formatBytes(size)} in ${plural(skill.files.length, 'file')}.`,
                { path: [...path, 'resources'] },
              );
          }
        },
      }),
    },
    {
      id: 'skill-mismatch',
      severity: 'error',
      title: 'A skill that is not served as it is listed',
      why: 'A host verifies each file against the size, digest and front matter in the skill’s entry, and must not use one that differs.',
      fix: 'Build the entry from the very bytes that resources/read returns, and again whenever a file changes. Respond to skills/get for every skill.',
      spec: `${SPEC}#integrity-and-verification`,
      watch(report, tracker) {
        let verified: Promise<unknown> = Promise.resolve();
        return {
          response(seen) {
            const { method, message } = seen;
            if (method !== 'resources/read' && method !== 'skills/get') return;
            const { result } = message.value;
            const error = errorOf(message);
            for (const { skill, file } of tracker.skills.about(seen)) {
              const subject = quote(file.uri, 200);
              if (error !== undefined && (method === 'resources/read' || file.uri === skill.uri))
                report(seen, `${subject} is listed, but ${method} failed: ${describeError(error)}.`, {
                  path: ['error'],
                });
              if (error !== undefined || method !== 'resources/read' || needsInput(result)) continue;
              const verifying = verifyFile(skill, file, result).then((problem) => {
                if (problem && !tracker.stopped)
                  report(seen, `${subject} ${problem}.`, { path: ['result', 'contents'] });
              });
              verified = verified.then(() => verifying);
            }
          },
          settled: async () => void (await verified),
        };
      },
    },
  ],
};
