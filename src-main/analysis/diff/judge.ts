import type { Difference, Subject } from '@shared/api/compare';
import type { JsonDifference } from '@shared/json/compare';
import { formatPath } from '@shared/json/text';
import { volatilityOf } from './differences';
import { covers, type IgnoreRule, ruleFor } from './ignore-rules';
import { looksMinted, Minted, type Swap, swapsIn } from './minted';

export const counts = ({ excused }: Difference): boolean => excused === undefined;

/** Decides which differences count. It takes the replies in their order, since a value is minted before it is repeated. */
export class Judge {
  private readonly expected = new Minted();

  constructor(private readonly rules: IgnoreRule[]) {}

  /** `replaced` are the values that the request had in place of the recorded ones. */
  weigh(subject: Subject, differences: JsonDifference[], replaced: Swap[] = []): Difference[] {
    const ignoring = differences.map(({ path }) => this.rules.find((rule) => covers(rule, subject, path)));
    const inThisReply = new Minted();
    for (const swap of replaced) this.expected.add(swap);
    for (const swap of differences.filter((_, at) => ignoring[at]).flatMap(swapsIn)) {
      inThisReply.add(swap);
      // An ignored count that went from 1 to 2 says nothing about a 1 in another reply.
      if (looksMinted(swap)) this.expected.add(swap);
    }
    return differences.map((difference, at): Difference => {
      const { path, before, after } = difference;
      const found = { path: formatPath(path), before, after };
      const rule = ignoring[at];
      if (rule) return { ...found, excused: 'ignored', rule: rule.text };
      if (this.expected.explains(difference) || inThisReply.explains(difference))
        return { ...found, excused: 'follows', rule: ruleFor(subject, path) };
      const volatile = volatilityOf(difference);
      return { ...found, volatile, rule: ruleFor(subject, path, volatile !== undefined) };
    });
  }
}

/** Rules for what looks volatile, given each reply's differences. A place that only repeats another needs none. */
export function suggestedRules(replies: { differences: Difference[] }[]): string[] {
  const rules = new Set<string>();
  const covered = new Minted();
  // The bare value at the shortest path is the one that the others repeat.
  const weight = ({ before = '', path }: Difference): number =>
    before.length * 100 + path.split(/[.[]/).length;
  for (const { differences } of replies) {
    const volatile = differences.filter((difference) => difference.volatile);
    for (const { before, after, rule } of volatile.toSorted((one, other) => weight(one) - weight(other))) {
      const change = { path: [], before, after };
      if (covered.explains(change)) continue;
      rules.add(rule);
      for (const swap of swapsIn(change).filter(looksMinted)) covered.add(swap);
    }
  }
  return [...rules];
}
