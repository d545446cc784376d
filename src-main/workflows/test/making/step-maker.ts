// Turns recorded calls into steps, one after the other.
import { clip } from '@shared/format';
import { type ExactObject, type ExactValue, parseExact, RawJson } from '@shared/json/exact';
import type { JsonPath } from '@shared/json/text';
import { MASK } from '@shared/masking';
import { isError } from '@shared/outcome';
import { secrecyOf } from '@shared/secrets/names';
import type { Origin } from '../../../analysis/diff/bindings';
import * as ids from '../../../analysis/diff/ids';
import { escapeRegExp } from '../../export/secret-finder';
import { savedValue } from '../assertions';
import { escapeVariables, textOf } from '../variables';
import { addressOf } from './address';
import { Expectations } from './expectations';
import { type KnownValues, reference, type Variable, wordPattern } from './known-values';
import { LaterUses, madeIds } from './later-uses';
import type { RecordedCall } from './recorded-calls';
import { leavesOf, treeOf, type ValueNode } from './response-values';
import { FreeNames, type SecretNames } from './secret-names';
import { mapping } from './volatile';

/** A value that a later step takes from a response. */
interface Wanted {
  value: string;
  key?: string;
  isNumber: boolean;
}

const KINDS: Record<string, string> = {
  'tools/call': 'call',
  'resources/read': 'read',
  'prompts/get': 'prompt',
};

export class StepMaker {
  /** What to look at before the test is trusted. */
  readonly notes = new Set<string>();
  private readonly expectations: Expectations;
  private readonly later: LaterUses;
  private readonly variableNames = new FreeNames();

  constructor(
    calls: RecordedCall[],
    private readonly known: KnownValues,
    private readonly names: SecretNames,
  ) {
    this.expectations = new Expectations(known);
    this.later = new LaterUses(calls);
  }

  /** Give the calls in their order. `picks` are values to assert in any case. */
  make(call: RecordedCall, picks: JsonPath[]): ExactObject {
    const { known } = this;
    const { method, name, list, flow } = call;
    const request = leavesOf(treeOf(call.request));
    known.used = [];
    known.sent = new Set(request.flatMap(({ plain }) => plain ?? []));
    const members = this.withVariables(parseExact(call.request), '', call) as ExactObject;
    const kind = list ? 'list' : (KINDS[method] ?? 'send');
    const [args, answers] = [members.get('args'), members.get('answers') as ExactValue[]];

    const response = treeOf(call.response);
    const expect = this.expectations.of(response, name);
    for (const { path, expected } of picks.map((pick) => this.expectations.at(response, pick)))
      expect.set(path, expected);
    const save = new Map(
      this.wantedFrom(call, response).flatMap((wanted) => this.save(wanted, call, response)),
    );
    if (call.mayWrite && flow.outcome === 'ok')
      for (const { key, text, plain = '', path } of request)
        if (
          path[0] === 'args' &&
          text.startsWith('"') &&
          /\p{L}/u.test(plain) &&
          !ids.namesAKind(key) &&
          !call.origins.some(({ value }) => value === plain)
        )
          known.addWritten(plain);

    return mapping({
      [kind]: list ?? members.get('uri') ?? escapeVariables(kind === 'send' ? method : name),
      args: list || (args instanceof Map && args.size === 0) ? undefined : args,
      answer: answers.length > 1 ? answers : answers[0],
      error: isError(flow.outcome) || undefined,
      expect: expect.size > 0 ? expect : undefined,
      save: save.size > 0 ? save : undefined,
    });
  }

  private withVariables(value: ExactValue, key: string, call: RecordedCall): ExactValue {
    if (Array.isArray(value)) return value.map((item) => this.withVariables(item, key, call));
    if (value instanceof Map)
      return new Map(
        [...value].map(([name, item]) => [
          this.inText(name, [], 'secret'),
          this.withVariables(item, name, call),
        ]),
      );
    if (typeof value !== 'string' && !(value instanceof RawJson)) return value;
    const [text, isNumber] = [textOf(value), value instanceof RawJson];
    const variables = call.origins
      .filter(
        ({ usedAs, inText, value: given }) =>
          usedAs === key && (inText ? !isNumber && text.includes(given) : given === text),
      )
      .map((origin) => this.variableFor(origin, origin.inText ? undefined : isNumber, call));
    this.known.used.push(...variables);
    const whole = variables.find((variable) => variable.value === text);
    if (whole) return reference(whole.name);
    const isSecretField = !isNumber && text !== '' && (secrecyOf(key) === 'always' || text === MASK);
    const label = this.known.labelOfSecret(text) ?? (isSecretField ? key : undefined);
    if (label !== undefined) {
      this.known.addSecret(text, label);
      return this.names.referenceFor(text === MASK ? key : text, label.startsWith('env.') ? label : key);
    }
    if (
      call.mayWrite &&
      call.flow.outcome === 'ok' &&
      variables.length === 0 &&
      ids.namesAnId(key) &&
      !this.known.wasWritten(text)
    )
      this.notes.add(
        `${call.name} may change things, and is sent ${key} ${clip(text, 60)}, which no step made. On another server that may be someone else’s.`,
      );
    return isNumber ? value : this.inText(text, variables, key);
  }

  private inText(text: string, variables: Variable[], key: string): string {
    const { known, names } = this;
    const secrets = known.secretsInside(text).toSorted((a, b) => b.length - a.length);
    const withoutSecrets = (piece: string): string =>
      piece
        .split(new RegExp(`(${secrets.map(escapeRegExp).join('|') || '(?!)'})`))
        .map((part, at) =>
          at % 2 ? names.referenceFor(part, known.labelOfSecret(part) ?? key) : escapeVariables(part),
        )
        .join('');
    return text
      .split(wordPattern(variables.map(({ value }) => value)))
      .map((piece, at) =>
        at % 2
          ? reference(variables.find(({ value }) => value === piece)?.name ?? '')
          : withoutSecrets(piece),
      )
      .join('');
  }

  /** One that could not be saved stays unset, so the test refuses to run until someone says which record is meant. */
  private variableFor(
    { value, call, usedAs }: Origin,
    isNumber: boolean | undefined,
    user: RecordedCall,
  ): Variable {
    const saved = this.known
      .variablesWith(value)
      .find((each) => each.call === call && each.isNumber === (isNumber ?? each.isNumber));
    if (saved) return saved;
    const name = this.names.referenceFor(`${call} ${value}`, `${user.name} ${usedAs}`).slice(2, -1);
    this.notes.add(
      `${reference(name)} came from a list in which only its position told it from the others. Save it with a filter.`,
    );
    return { name, value, call, isNumber: isNumber ?? false };
  }

  /** What later requests send, and the ids of new records that later responses hold. */
  private wantedFrom(call: RecordedCall, response: ValueNode): Wanted[] {
    const { known, later } = this;
    const leaves = leavesOf(response);
    const sent = later.sentFrom(call).flatMap(({ value, key, usedAs, inText, request }) => {
      const uses = inText ? leaves : leavesOf(treeOf(request)).filter((leaf) => leaf.key === usedAs);
      const types = uses.filter(({ plain }) => plain === value).map(({ text }) => !text.startsWith('"'));
      return (types.length > 0 ? types.slice(0, inText ? 1 : undefined) : [false]).map((isNumber) => ({
        value,
        key,
        isNumber,
      }));
    });
    const made = madeIds(call, response).flatMap((leaf) => {
      const { plain = '', key, text } = leaf;
      const isNew = !known.sent.has(plain) && !known.variableFor(leaf);
      return isNew && later.isHeldAfter(call, leaf)
        ? { value: plain, key, isNumber: !text.startsWith('"') }
        : [];
    });
    return [
      ...new Map([...sent, ...made].map((wanted) => [`${wanted.isNumber} ${wanted.value}`, wanted])).values(),
    ];
  }

  /** The first way to find the value that gives it, and nothing else, in the recorded response. */
  private save(
    { value, key, isNumber }: Wanted,
    call: RecordedCall,
    response: ValueNode,
  ): [string, ExactValue][] {
    const { known } = this;
    const rank = (leaf: ValueNode): number =>
      (leaf.plain === value ? 4 : 0) +
      (leaf.key === key ? 2 : 0) +
      (leaf.path[1] === 'structuredContent' ? 1 : 0);
    const holders = leavesOf(response).filter((leaf) =>
      leaf.plain === value
        ? key === undefined || leaf.key === key || ids.isDistinctive(value)
        : leaf.text.startsWith('"') && leaf.plain?.includes(value),
    );
    const lookup = (name: string): ExactValue | undefined => {
      const variable = known.variableNamed(name);
      return variable && (variable.isNumber ? new RawJson(variable.value) : variable.value);
    };
    for (const leaf of holders.toSorted((a, b) => rank(b) - rank(a))) {
      const path = addressOf(leaf, known, true);
      const line =
        leaf.plain === value
          ? undefined
          : leaf.plain?.split(/\r?\n/).find((each) => wordPattern([value]).test(each));
      const prose = line === undefined ? undefined : known.linePattern(line, value);
      // Among several ids in a line that lists records, only the position would tell.
      if (path === undefined || (prose && prose.others > 0 && !call.mayWrite)) continue;
      const pattern = prose && `^${prose.pattern}$`;
      const type =
        isNumber === (!prose && !leaf.text.startsWith('"')) ? undefined : isNumber ? 'number' : 'string';
      const taken = savedValue(call.response, { line: 0, name: '', path, pattern, type }, lookup);
      if (!('value' in taken) || textOf(taken.value) !== value) continue;
      const name = this.nameFor(key ?? 'id', call);
      known.addVariable({ name, value, isNumber, call: call.number });
      return [[name, pattern || type ? mapping({ path, pattern, type }) : path]];
    }
    return [];
  }

  private nameFor(key: string, { name }: RecordedCall): string {
    const own = key.replace(/\W+/g, '_').replace(/^(?=\d|$)/, '_');
    const [noun] = ids
      .nounsOf(name)
      .filter((word) => /^[a-z]+$/.test(word))
      .slice(-1);
    const base =
      noun && ids.nounsOf(key).length === 0 ? noun + own.charAt(0).toUpperCase() + own.slice(1) : own;
    return this.variableNames.take(base);
  }
}
