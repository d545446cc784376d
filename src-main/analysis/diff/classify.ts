import type { Difference, Subject } from '@shared/api/compare';
import type { JsonDifference } from '@shared/json/compare';
import { formatPath } from '@shared/json/text';
import { volatilityOf } from './differences';
import { covers, type IgnoreRule, ruleFor } from './ignore-rules';
import { looksGenerated, KnownChanges, type Replacement, replacementsIn } from './known-changes';

export const counts = ({ excused }: Difference): boolean => excused === undefined;

/** Decides which differences count. It takes the responses in their order, since a value is given before it is repeated. */
export class Classifier {
  private readonly expected = new KnownChanges();

  constructor(private readonly rules: IgnoreRule[]) {}

  /** `replaced` are the values that the request had in place of the recorded ones. */
  classify(subject: Subject, differences: JsonDifference[], replaced: Replacement[] = []): Difference[] {
    const ignoring = differences.map(({ path }) => this.rules.find((rule) => covers(rule, subject, path)));
    const inThisResponse = new KnownChanges();
    for (const replacement of replaced) this.expected.add(replacement);
    for (const replacement of differences.filter((_, at) => ignoring[at]).flatMap(replacementsIn)) {
      inThisResponse.add(replacement);
      // An ignored count that went from 1 to 2 says nothing about a 1 in another response.
      if (looksGenerated(replacement)) this.expected.add(replacement);
    }
    return differences.map((difference, at): Difference => {
      const { path, before, after } = difference;
      const found = { path: formatPath(path), before, after };
      const rule = ignoring[at];
      if (rule) return { ...found, excused: 'ignored', rule: rule.text };
      if (this.expected.explains(difference) || inThisResponse.explains(difference))
        return { ...found, excused: 'follows', rule: ruleFor(subject, path) };
      const volatile = volatilityOf(difference);
      return { ...found, volatile, rule: ruleFor(subject, path, volatile !== undefined) };
    });
  }
}

/** Rules for what looks volatile, given each response's differences. A place that only repeats another needs none. */
export function suggestedRules(responses: { differences: Difference[] }[]): string[] {
  const rules = new Set<string>();
  const covered = new KnownChanges();
  // The bare value at the shortest path is the one that the others repeat.
  const weight = ({ before = '', path }: Difference): number =>
    before.length * 100 + path.split(/[.[]/).length;
  for (const { differences } of responses) {
    const volatile = differences.filter((difference) => difference.volatile);
    for (const { before, after, rule } of volatile.toSorted((one, other) => weight(one) - weight(other))) {
      const change = { path: [], before, after };
      if (covered.explains(change)) continue;
      rules.add(rule);
      for (const replacement of replacementsIn(change).filter(looksGenerated)) covered.add(replacement);
    }
  }
  return [...rules];
}
