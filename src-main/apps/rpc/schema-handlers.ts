import type { Handlers } from '@shared/api/procedure';
import type { schemaProcedures } from '@shared/api/schemas';
import { validate } from '../../analysis/schema/validate';

export function schemaHandlers(): Handlers<typeof schemaProcedures> {
  return { validate: ({ schema, value }) => validate(schema, value) };
}
