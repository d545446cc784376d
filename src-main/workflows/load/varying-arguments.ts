import { randomUUID } from 'node:crypto';
import { type ExactValue, parseExact, RawJson, stringifyExact } from '@shared/json/exact';
import { memberShape, type Shape } from '@shared/schema/shape';
import { typedValue } from '@shared/schema/values';
import { fill, fillText, VariableError } from '../test/variables';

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
    const filled = (value: ExactValue, shape: Shape): ExactValue => {
      if (value === '${n}') return typedValue(shape, String(n));
      if (Array.isArray(value)) return value.map((item, at) => filled(item, memberShape(shape, at)));
      if (!(value instanceof Map)) return fill(value, lookup);
      return new Map(
        [...value].map(([key, item]) => [fillText(key, lookup), filled(item, memberShape(shape, key))]),
      );
    };
    return new RawJson(stringifyExact(filled(template, schema)));
  };
  const first = argumentsOf(1);
  return stringifyExact(template).includes('${') ? argumentsOf : () => first;
}
