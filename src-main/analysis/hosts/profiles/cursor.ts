import type { Profile } from '../profile';
import { limitsToolCount } from '../steps/list';
import { eachTool } from '../steps/step';
import { reported } from './evidence';

/** Its message says "exceeds 60", and is given at 60. */
const LONGEST_NAMES = 59;

export const cursor: Profile = {
  id: 'cursor',
  label: 'Cursor',
  kind: 'host',
  version: null,
  basis: 'reported',
  steps: [
    eachTool(reported('ComposioHQ/composio#2788', '2026-02-27'), 'names', (tool, losses, { serverName }) => {
      const length = serverName.length + tool.name.length;
      if (length > LONGEST_NAMES)
        losses.reject(tool, {
          rule: 'name-too-long',
          path: ['name'],
          message: `The name has ${length} characters with the server’s, and the limit is ${LONGEST_NAMES}.`,
          fix: `Shorten it by ${length - LONGEST_NAMES} or more.`,
        });
    }),
    limitsToolCount(reported('Snowflake-Labs/mcp#77', '2025-09-02'), 80, 'later'),
  ],
};
