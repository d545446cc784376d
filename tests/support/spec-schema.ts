import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import Ajv2020 from 'ajv/dist/2020';
import type { ProtocolVersion } from '../../src-shared/protocol-versions';
import { ROOT } from './paths';

/** Returns `(definition, value) => problems` for a protocol version's official schema, such as `('ClientRequest', frame)`. */
export function specChecker(version: ProtocolVersion): (definition: string, value: unknown) => string[] {
  const path = resolve(ROOT, process.env.WIRELENS_SPEC_DIR || '../shared/spec', version, 'schema.json');
  if (!existsSync(path))
    throw new Error(`${path} is missing. Set WIRELENS_SPEC_DIR: see docs/contributing.md.`);
  const schema = JSON.parse(readFileSync(path, 'utf8'));
  const [Validator, folder] = schema.$defs ? [Ajv2020, '$defs'] : [Ajv, 'definitions'];
  const ajv = addFormats(new Validator({ strict: false })).addSchema(schema, 'spec');
  return (definition, value) =>
    ajv.validate(`spec#/${folder}/${definition}`, value)
      ? []
      : (ajv.errors ?? []).map(({ instancePath, message }) => `${instancePath} ${message}`);
}
