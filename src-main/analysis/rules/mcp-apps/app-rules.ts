import type { Family } from '../rule';
import { appResourceRules } from './resource-rules';
import { runningViewRules } from './running-rules';
import { appToolRules } from './tool-rules';

export const appRules: Family = {
  name: 'MCP Apps',
  rules: [...appToolRules, ...appResourceRules, ...runningViewRules],
};
