// Whether a tool's own name or description says that it does more than its annotations admit.
import { asString, dig, type JsonObject } from '@shared/json/values';
import { quote } from '../rule';

const DESTROYS =
  /^(?:delete|remove|drop|destroy|erase|purge|wipe|overwrite|kill|terminate|revoke|uninstall)s?$/;
/** Not "create", "add" or "run": a tool that creates a chart or adds two numbers changes nothing. */
const WRITES =
  /^(?:write|update|modify|modifie|edit|insert|upload|rename|deploy|publish|publishe|transfer)s?$/;
const READS =
  /^(?:get|list|read|search|find|query|show|describe|check|preview|plan|status|history|docs|dry)$/;

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);

/** The annotation, and what speaks against it. */
export function misleadingAnnotation(
  tool: JsonObject,
): { hint: string; claim: string; evidence: string } | undefined {
  const readOnly = dig(tool, 'annotations', 'readOnlyHint') === true;
  if (!readOnly && dig(tool, 'annotations', 'destructiveHint') !== false) return undefined;
  const contradicts = (word: string): boolean => DESTROYS.test(word) || (readOnly && WRITES.test(word));
  const hint = readOnly ? 'readOnlyHint' : 'destructiveHint';
  const claim = `"${hint}": ${readOnly}`;

  const description = asString(tool.description)?.trim().slice(0, 200) ?? '';
  const firstVerb = /^(?:this tool (?:will )?)?(?:[a-z]+ly )?([a-z]+) /.exec(description.toLowerCase())?.[1];
  if (firstVerb && contradicts(firstVerb))
    return {
      hint,
      claim,
      evidence: `its description says ${quote(description.split(/(?<=\.)\s|\n/)[0], 120)}`,
    };
  const words = wordsOf(asString(tool.name) ?? '');
  const verb = words.some((word) => READS.test(word)) ? undefined : words.find(contradicts);
  return verb === undefined ? undefined : { hint, claim, evidence: `its name says "${verb}".` };
}
