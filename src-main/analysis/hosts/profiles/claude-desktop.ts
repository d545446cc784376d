import { formatCount } from '@shared/format';
import type { Profile } from '../profile';
import { nameLongerThan, nameWith } from '../steps/names';
import { atRoot } from '../steps/schemas';
import { dropsAllTools, eachResult } from '../steps/step';
import { reported, retold } from './evidence';

const NAMES = reported('loomle/loomle#168', '2026-06-01', '1.9659.2');
const LONGEST_RESULT = 150_000;

export const claudeDesktop: Profile = {
  id: 'claude-desktop',
  label: 'Claude Desktop',
  kind: 'host',
  version: null,
  basis: 'reported',
  steps: [
    dropsAllTools(NAMES, 'names', nameWith(/[^\w-]/u)),
    dropsAllTools(NAMES, 'names', nameLongerThan(64)),
    dropsAllTools(
      reported('dearlordylord/huly-mcp#66', '2026-05-26'),
      'schemas',
      atRoot('oneOf', 'allOf', 'anyOf'),
    ),
    eachResult(
      retold('Anthropic’s guide to building connectors, as its readers quote it'),
      (result, losses) => {
        if (result.seen === null || result.seen.length <= LONGEST_RESULT) return;
        losses.alter(result, {
          rule: 'result-cut',
          path: ['content'],
          message: `The result has ${formatCount(result.seen.length)} characters, and the limit is about ${formatCount(LONGEST_RESULT)}. Which part is kept is not known.`,
          fix: 'Return less at a time: add paging or a filter, or return a link to a resource.',
        });
        result.seen = result.seen.slice(0, LONGEST_RESULT);
      },
    ),
  ],
};
