// Makes failing arguments smaller. fast-check shrinks only values that it made, which boundary cases are not.
import { type ExactObject, type ExactValue, RawJson } from '@shared/json/exact';
import { withMember } from '@shared/schema/values';

type Fails<Value> = (candidate: Value) => Promise<boolean>;

/** `fails` holds for `value`, and for what is returned. To stop early, it says no to everything. */
export async function shrink(value: ExactValue, fails: Fails<ExactValue>): Promise<ExactValue> {
  if (value instanceof Map) return shrinkObject(value, fails);
  if (Array.isArray(value)) return shrinkArray(value, fails);
  if (value instanceof RawJson) return shrinkNumber(value, fails);
  if (typeof value === 'string') return shrinkString(value, fails);
  return value === true && (await fails(false)) ? false : value;
}

async function shrinkObject(object: ExactObject, fails: Fails<ExactValue>): Promise<ExactObject> {
  let smallest = object;
  for (const key of object.keys()) {
    const without = withMember(smallest, key, undefined);
    if (await fails(without)) smallest = without;
  }
  for (const [key, member] of smallest) {
    const around = smallest;
    smallest = withMember(around, key, await shrink(member, (next) => fails(withMember(around, key, next))));
  }
  return smallest;
}

async function shrinkArray(array: ExactValue[], fails: Fails<ExactValue>): Promise<ExactValue[]> {
  let smallest = await shortest(array, fails);
  // Where the length is the cause, the items are not.
  for (const [position, item] of smallest.slice(0, 10).entries()) {
    const around = smallest;
    smallest = around.with(position, await shrink(item, (next) => fails(around.with(position, next))));
  }
  return smallest;
}

async function shrinkString(text: string, fails: Fails<ExactValue>): Promise<string> {
  const characters = await shortest([...text], (part) => fails(part.join('')));
  const [short, plain] = [characters.join(''), 'a'.repeat(characters.length)];
  return short !== plain && (await fails(plain)) ? plain : short;
}

/** The shortest start that fails, then the shortest end of that, then a few items without those between. */
async function shortest<Item>(items: Item[], fails: Fails<Item[]>): Promise<Item[]> {
  const end = await least(BigInt(items.length), (length) => fails(items.slice(0, Number(length))));
  const start = items.slice(0, Number(end));
  const ending = (length: bigint): Item[] => start.slice(start.length - Number(length));
  let kept = ending(await least(end, (length) => fails(ending(length))));
  for (let position = kept.length - 2; position > 0 && kept.length <= 16; position--) {
    const without = kept.toSpliced(position, 1);
    if (await fails(without)) kept = without;
  }
  return kept;
}

async function shrinkNumber(number: RawJson, fails: Fails<ExactValue>): Promise<RawJson> {
  const exact = /^-?\d+$/.test(number.text);
  const rough = Math.trunc(Number(number.text));
  const whole = exact ? BigInt(number.text) : Number.isSafeInteger(rough) ? BigInt(rough) : undefined;
  if (whole === undefined || (!exact && !(await fails(new RawJson(String(whole)))))) {
    for (const simple of ['0', '1', '-1', '0.5', '-0.5'])
      if (await fails(new RawJson(simple))) return new RawJson(simple);
    return number;
  }
  const sign = whole < 0n ? -1n : 1n;
  const signed = (size: bigint): RawJson => new RawJson(String(size * sign));
  return signed(await least(whole * sign, (size) => fails(signed(size))));
}

/** The least size from 0 that fails, given that `most` does. Both ends come first: that is where it usually is. */
async function least(most: bigint, fails: Fails<bigint>): Promise<bigint> {
  for (const small of [0n, 1n]) if (small === most || (await fails(small))) return small;
  let [passing, failing] = [1n, most];
  if (most > 2n && most < 2n ** 16n && !(await fails(most - 1n)) && !(await fails(most / 2n))) return most;
  while (failing - passing > 1n) {
    const squared = passing * passing + 1n;
    const middle = squared * 2n < failing ? squared : (passing + failing) / 2n;
    if (await fails(middle)) failing = middle;
    else passing = middle;
  }
  return failing;
}
