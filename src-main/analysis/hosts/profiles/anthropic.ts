// The Messages API, given each tool as the server lists it.
import type { Profile } from '../profile';
import { nameLongerThan, nameWith } from '../steps/names';
import { invalidAs, refusedArgumentName, refusesLoneSurrogates, rootIsNoObject } from '../steps/refusals';
import { atRoot, itemsAsList } from '../steps/schemas';
import { dropsAllTools } from '../steps/step';
import { reported } from './evidence';

const META_SCHEMA = reported('KelvinTegelaar/CIPP#6136', '2026-06-09');

export const anthropic: Profile = {
  id: 'anthropic',
  label: 'Anthropic API',
  kind: 'api',
  version: null,
  basis: 'reported',
  steps: [
    dropsAllTools(reported('netclaw-dev/netclaw#1133', '2026-05-21'), 'names', nameWith(/[^\w-]/u)),
    dropsAllTools(reported('anthropics/claude-code#96152', '2026-09-22'), 'names', nameLongerThan(128)),
    dropsAllTools(reported('dearlordylord/huly-mcp#66', '2026-05-26'), 'schemas', rootIsNoObject),
    dropsAllTools(
      reported('makenotion/notion-mcp-server#340', '2026-08-05'),
      'schemas',
      atRoot('oneOf', 'allOf', 'anyOf'),
    ),
    dropsAllTools(reported('anthropics/claude-code#79418', '2026-07-20'), 'schemas', refusedArgumentName),
    dropsAllTools(META_SCHEMA, 'schemas', itemsAsList),
    dropsAllTools(META_SCHEMA, 'schemas', invalidAs('https://json-schema.org/draft/2020-12/schema')),
    refusesLoneSurrogates(reported('anthropics/claude-code#5934', '2025-08-16')),
  ],
};
