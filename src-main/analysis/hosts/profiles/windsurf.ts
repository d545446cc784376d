import { declaredDialect } from '../../schema/dialects';
import type { Profile } from '../profile';
import { limitsToolCount } from '../steps/list';
import { invalidAs } from '../steps/refusals';
import { dropsTool, type ToolCheck } from '../steps/step';
import { reported, retold } from './evidence';

// The limit is for all servers together. One that would pass it is not added: Zhwt/go-mcp-mysql#3.
const MANUAL = retold('https://docs.windsurf.com/pt-BR/windsurf/cascade/mcp');

const invalid = invalidAs('https://json-schema.org/draft/2020-12/schema');
/** The reports say nothing of a schema that declares another dialect. */
const invalidSchema: ToolCheck = (tool) =>
  (declaredDialect(tool.inputSchema) ?? '2020-12') === '2020-12' ? invalid(tool) : undefined;

export const windsurf: Profile = {
  id: 'windsurf',
  label: 'Windsurf',
  kind: 'host',
  version: null,
  basis: 'reported',
  steps: [
    limitsToolCount(MANUAL, 100, 'all'),
    dropsTool(reported('SylphxAI/pdf-reader-mcp#107', '2025-07-11'), 'schemas', invalidSchema),
  ],
};
