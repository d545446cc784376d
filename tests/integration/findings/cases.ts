import type { Script } from '../../support/findings';

/** By rule. A script that fires gives that rule and no other, but for those it names. A silent one gives none at all. */
export type Cases = Record<
  string,
  { fires: [script: Script, says: string, others?: string[]][]; silent: Script[] }
>;
