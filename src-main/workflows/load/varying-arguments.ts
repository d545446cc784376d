import { randomUUID } from 'node:crypto';
import { type ExactValue, parseExact, RawJson, stringifyExact } from '@shared/json/exact';
import { childShape, type Shape } from '@shared/schema/shape';
import { typedValue } from '@shared/schema/values';
import { fill, VariableError } from '../test/variables';

/** Gives the arguments of the nth call. Throws at once for text that is no JSON object, or names another variable. */
export function varyingArguments(args: string, schema: Shape): (n: number) => RawJson {
  const template = parseExact(args);
  if (!(template instanceof Map)) throw new VariableError('The arguments have to be a JSON object.');
  const argumentsOf = (n: number): RawJson => {
    let uuid: string | undefined;
    const lookup = (name: string): ExactValue => {
      if (name === 'n') return new RawJson(String(n));
      if (name === 'uuid') return (uuid ??= randomUUID());
      throw new VariableError(`\${${name}} is neither \${n} nor \${uuid}. Write $\${ for a plain \${.`);
    };
    const filled = [...template].map(([key, value]): [string, ExactValue] => [
      key,
      value === '${n}' ? typedValue(childShape(schema, key), String(n)) : fill(value, lookup),
    ]);
    return new RawJson(stringifyExact(new Map(filled)));
  };
  const first = argumentsOf(1);
  return stringifyExact(template).includes('${') ? argumentsOf : () => first;
}
