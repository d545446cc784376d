import { compileWhen, type RequestFacts } from '@shared/intercept/request-filter';
import type { InterceptRule } from '@shared/intercept/rule';
import { FILE_OWNER, type RuleState } from '@shared/intercept/state';
import { patternsFor } from '../../analysis/log/search/patterns';

interface CompiledRule extends RuleState {
  matches(request: RequestFacts): boolean;
}

function finder(text: string): (payload: string) => boolean {
  const pattern = patternsFor(text).payload;
  return (payload) => pattern.test(payload);
}

/** The rules of every owner, in the order in which they are tried. */
export class RuleSets {
  private readonly byOwner = new Map<string, CompiledRule[]>();
  private all: CompiledRule[] = [];

  get size(): number {
    return this.all.length;
  }

  list(): RuleState[] {
    return this.all.map(({ owner, rule, applied }) => ({ owner, rule, applied }));
  }

  /** A rule that stays the same keeps its count, so that an edit elsewhere does not arm it again. */
  set(owner: string, rules: InterceptRule[]): void {
    const earlier = (this.byOwner.get(owner) ?? []).map((old) => ({ old, text: JSON.stringify(old.rule) }));
    const compiled = rules.map((rule): CompiledRule => {
      const wanted = JSON.stringify(rule);
      const position = earlier.findIndex(({ text }) => text === wanted);
      const same = position === -1 ? undefined : earlier.splice(position, 1)[0]?.old;
      return same ?? { owner, rule, applied: 0, matches: compileWhen(rule.when, finder) };
    });
    if (compiled.length > 0) this.byOwner.set(owner, compiled);
    else this.byOwner.delete(owner);
    const isLast = (rule: CompiledRule): number => Number(rule.owner === FILE_OWNER);
    this.all = [...this.byOwner.values()].flat().toSorted((a, b) => isLast(a) - isLast(b));
  }

  /** The first rule that matches and is not used up. */
  find(request: RequestFacts): RuleState | undefined {
    return this.all.find(
      ({ rule, applied, matches }) => applied < (rule.times ?? Infinity) && matches(request),
    );
  }
}
