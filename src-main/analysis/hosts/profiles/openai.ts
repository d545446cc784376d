// Chat Completions, without strict mode, given each tool as the server lists it. The Responses API takes longer names.
import type { Profile } from '../profile';
import { limitsToolCount } from '../steps/list';
import { nameLongerThan, nameWith } from '../steps/names';
import { rootIsNoObject, rootWithoutProperties } from '../steps/refusals';
import { arrayWithoutItems, atRoot } from '../steps/schemas';
import { dropsAllTools } from '../steps/step';
import { read, reported } from './evidence';

const NAMES = read('openai/openai-python, FunctionDefinition');
const ROOT = reported('langchain-ai/langchainjs#9804', '2026-01-14');

export const openai: Profile = {
  id: 'openai',
  label: 'OpenAI API',
  kind: 'api',
  version: null,
  basis: 'reported',
  steps: [
    limitsToolCount(reported('zed-industries/zed#42393', '2025-11-10'), 128, 'all'),
    dropsAllTools(NAMES, 'names', nameWith(/[^\w-]/u)),
    dropsAllTools(NAMES, 'names', nameLongerThan(64)),
    dropsAllTools(ROOT, 'schemas', rootIsNoObject),
    dropsAllTools(ROOT, 'schemas', atRoot('oneOf', 'anyOf', 'allOf', 'enum', 'not')),
    dropsAllTools(reported('spacelift-io/spacectl#402', '2026-03-18'), 'schemas', arrayWithoutItems),
    dropsAllTools(reported('github/github-mcp-server#1548', '2025-12-07'), 'schemas', rootWithoutProperties),
  ],
};
