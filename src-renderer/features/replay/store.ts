import type { ReplayTarget } from '@shared/api/replay';
import { perSession } from '../../core/per-session';

/** How the user has set up one session's replay. */
export interface Setup {
  target: ReplayTarget;
  /** The numbers of the steps that are not to run. */
  leftOut: ReadonlySet<number>;
  /** Without one, the view follows the run. */
  picked?: number;
  /** The tools and methods that may write, which the user has allowed on this target. */
  allowed?: { target: ReplayTarget; names: string[] };
}

const FIRST: Setup = { target: { kind: 'own' }, leftOut: new Set() };
export const { useOf: useSetup, change: changeSetup } = perSession(FIRST);
