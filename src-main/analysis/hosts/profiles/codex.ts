import { anyObject, boolean, object, type Shape, string } from '../../rules/shapes/shape';
import type { Profile } from '../profile';
import { faultsIn, sentence } from '../steps/clients';
import { hidesAppTools } from '../steps/list';
import { dropsSameNames } from '../steps/names';
import { loneSurrogateIn } from '../steps/refusals';
import { dropsAllTools, eachResult, eachTool, keeps, type ToolCheck } from '../steps/step';
import { nameTools } from './codex-names';
import { sendResult } from './codex-results';
import { readSchema } from './codex-schema';
import { shrinkSchema } from './codex-size';
import { measured } from './evidence';

const VERSION = '0.177.3';
const evidence = measured(`Codex ${VERSION} against a stand-in for gpt-5.5`, VERSION);

const orNull =
  (shape: Shape): Shape =>
  (value, inspection) =>
    value === null ? undefined : shape(value, inspection);
const hints = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'];
const definition = object(
  { name: string, inputSchema: anyObject },
  {
    title: orNull(string),
    description: orNull(string),
    outputSchema: orNull(anyObject),
    annotations: orNull(object({}, Object.fromEntries(hints.map((hint) => [hint, orNull(boolean)])))),
  },
);

const unparsable: ToolCheck = ({ listed }) => {
  const [fault] = faultsIn(listed.value, definition);
  if (!fault) return loneSurrogateIn(listed);
  return {
    rule: 'invalid-definition',
    path: fault.path,
    message: `The list cannot be parsed: ${sentence(fault)}`,
    fix: 'Give the field the type that the specification names.',
  };
};

export const codex: Profile = {
  id: 'codex',
  label: 'Codex',
  kind: 'host',
  version: VERSION,
  model: 'gpt-5.5',
  basis: 'measured',
  steps: [
    dropsAllTools(evidence, 'list', unparsable),
    dropsSameNames(evidence, 'first'),
    { aspects: ['names'], evidence, apply: nameTools },
    hidesAppTools(evidence),
    keeps(evidence, 'descriptions'),
    eachTool(evidence, 'schemas', readSchema),
    eachTool(evidence, 'schemas', shrinkSchema),
    {
      aspects: ['instructions'],
      evidence,
      // They are the description of the tools' namespace.
      apply(draft) {
        draft.instructions = (draft.tools.some(({ sent }) => sent) && draft.instructions?.trim()) || null;
      },
    },
    eachResult(evidence, sendResult),
  ],
};
