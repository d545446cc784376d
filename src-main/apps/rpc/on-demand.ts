import type { Handlers } from '@shared/api/procedure';

/** Handlers whose code is loaded at their first call, so that the window need not wait for it at launch. */
export function onDemand<Procedures extends object>(
  procedures: Procedures,
  load: () => Promise<Handlers<Procedures>>,
): Handlers<Procedures> {
  let loaded: Promise<Handlers<Procedures>> | undefined;
  const names = Object.keys(procedures) as (keyof Procedures)[];
  return Object.fromEntries(
    names.map((name) => [name, async (input: never) => (await (loaded ??= load()))[name](input)]),
  ) as Handlers<Procedures>;
}
