import type { Evidence } from '@shared/host-report';
import { sentTools, type Step } from '../profile';
import { eachTool, type ToolCheck } from './step';

/** A prefix or a replaced character is no loss: the host calls the tool by its own name. */
export const renames = (evidence: Evidence, rename: (name: string, serverName: string) => string): Step =>
  eachTool(evidence, 'names', (tool, _losses, { serverName }) => {
    tool.name = rename(tool.name, serverName);
  });

/** It counts the prefix of an earlier step. */
export const nameLongerThan =
  (most: number): ToolCheck =>
  ({ name, listed }) =>
    name.length <= most
      ? undefined
      : {
          rule: 'name-too-long',
          path: ['name'],
          message: `The name has ${name.length} characters${name === listed.name ? '' : ' with its prefix'}, and the limit is ${most}.`,
          fix: `Shorten it by ${name.length - most} or more.`,
        };

/** `refused` matches one character that a name may not have. */
export const nameWith =
  (refused: RegExp): ToolCheck =>
  ({ name }) => {
    const [character] = refused.exec(name) ?? [];
    if (character === undefined) return undefined;
    return {
      rule: 'name-character',
      path: ['name'],
      message: `The name has ${JSON.stringify(character)}, which is refused.`,
      fix: 'Use only letters, digits, "_" and "-".',
    };
  };

/** Of tools that have come to share a name, one stays. */
export function dropsSameNames(evidence: Evidence, stays: 'first' | 'last'): Step {
  return {
    aspects: ['names'],
    evidence,
    apply(draft, losses) {
      const owners = new Map<string, string>();
      for (const tool of stays === 'first' ? sentTools(draft) : sentTools(draft).toReversed()) {
        const owner = owners.get(tool.name);
        if (owner === undefined) owners.set(tool.name, tool.listed.name);
        else
          losses.reject(tool, {
            rule: 'name-collision',
            path: ['name'],
            message: `It and ${JSON.stringify(owner)} both become ${JSON.stringify(tool.name)}, and only that one is kept.`,
            fix: 'Give them names that differ in a letter or a digit.',
          });
      }
    },
  };
}
