// The Converse API, given each tool as the server lists it. The model behind it may refuse more.
import type { Profile } from '../profile';
import { nameLongerThan, nameWith } from '../steps/names';
import { emptyDescription, rootIsNoObject } from '../steps/refusals';
import { dropsAllTools } from '../steps/step';
import { reported } from './evidence';

const CONSTRAINTS = reported('BerriAI/litellm#24668');

export const bedrock: Profile = {
  id: 'bedrock',
  label: 'Bedrock API',
  kind: 'api',
  version: null,
  basis: 'reported',
  steps: [
    dropsAllTools(CONSTRAINTS, 'names', nameWith(/[^\w-]/u)),
    dropsAllTools(reported('aws/aws-sdk-python#99', '2026-09-17'), 'names', nameLongerThan(64)),
    dropsAllTools(CONSTRAINTS, 'descriptions', emptyDescription),
    dropsAllTools(reported('kirodotdev/Kiro#11026', '2026-08-24'), 'schemas', rootIsNoObject),
  ],
};
