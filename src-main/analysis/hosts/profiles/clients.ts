// The official clients, on which many hosts are built. They pass on what they can parse, and change nothing.
import type { Profile } from '../profile';
import { refusesMalformedContent, SDK_1_OUTPUT, validatesOutput } from '../steps/client-results';
import {
  booleanProperty,
  invalidOutput,
  misshapenOptional,
  needsObjectOutputInLegacyEra,
  outputIsNoObject,
  uncompilableOutput,
  withoutEssentials,
} from '../steps/clients';
import { loneSurrogateIn, refusesLoneSurrogates } from '../steps/refusals';
import { dropsAllTools, dropsTool, keeps } from '../steps/step';
import { measured } from './evidence';

const TYPESCRIPT_1 = measured('@modelcontextprotocol/sdk', '1.32.3');
const TYPESCRIPT_2 = measured('@modelcontextprotocol/client', '2.6.0');
const PYTHON = measured('mcp, the Python package', '2.3.0');

export const typescript1: Profile = {
  id: 'typescript-1',
  label: 'TypeScript SDK 1',
  kind: 'client',
  version: TYPESCRIPT_1.version,
  basis: 'measured',
  steps: [
    keeps(TYPESCRIPT_1, 'names', 'descriptions', 'instructions'),
    dropsAllTools(TYPESCRIPT_1, 'list', withoutEssentials),
    dropsAllTools(TYPESCRIPT_1, 'list', misshapenOptional),
    dropsAllTools(TYPESCRIPT_1, 'schemas', outputIsNoObject),
    dropsAllTools(TYPESCRIPT_1, 'schemas', booleanProperty),
    dropsAllTools(TYPESCRIPT_1, 'schemas', uncompilableOutput('http://json-schema.org/draft-07/schema#')),
    refusesMalformedContent(TYPESCRIPT_1, { optional: true }),
    validatesOutput(TYPESCRIPT_1, SDK_1_OUTPUT),
  ],
};

export const typescript2: Profile = {
  id: 'typescript-2',
  label: 'TypeScript SDK 2',
  kind: 'client',
  version: TYPESCRIPT_2.version,
  basis: 'measured',
  steps: [
    keeps(TYPESCRIPT_2, 'names', 'descriptions', 'instructions'),
    dropsAllTools(TYPESCRIPT_2, 'list', withoutEssentials),
    dropsAllTools(TYPESCRIPT_2, 'list', misshapenOptional),
    needsObjectOutputInLegacyEra(TYPESCRIPT_2),
    dropsTool(TYPESCRIPT_2, 'schemas', uncompilableOutput()),
    refusesMalformedContent(TYPESCRIPT_2, { optional: true }),
    validatesOutput(TYPESCRIPT_2, { client: 'typescript-2' }),
  ],
};

export const python: Profile = {
  id: 'python',
  label: 'Python SDK',
  kind: 'client',
  version: PYTHON.version,
  basis: 'measured',
  steps: [
    keeps(PYTHON, 'names', 'descriptions', 'instructions'),
    dropsAllTools(PYTHON, 'list', ({ listed }) => loneSurrogateIn(listed)),
    dropsAllTools(PYTHON, 'list', withoutEssentials),
    needsObjectOutputInLegacyEra(PYTHON),
    dropsTool(PYTHON, 'schemas', invalidOutput),
    refusesLoneSurrogates(PYTHON),
    refusesMalformedContent(PYTHON, { optional: false }),
    validatesOutput(PYTHON, {
      client: 'python',
      misreads: {
        keyword: 'nullable',
        fix: 'JSON Schema has no "nullable", so add null to the type, as in "type": ["number", "null"].',
      },
    }),
  ],
};
