import { z } from 'zod';

export interface Procedure<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  /** Never set; it carries the type. */
  output?: Output;
}

/** Declares one call from the window to the engine: `takes({ name: z.string() }).gives<number>()`. */
export function takes<Shape extends z.ZodRawShape>(
  shape: Shape,
): { gives<Output = void>(): Procedure<z.ZodObject<Shape>, Output> } {
  return { gives: () => ({ input: z.object(shape) }) };
}

export type InputOf<P> = P extends Procedure<infer Input, unknown> ? z.output<Input> : never;
export type OutputOf<P> = P extends Procedure<z.ZodType, infer Output> ? Output : never;

export type Handlers<Procedures> = {
  [Name in keyof Procedures]: (
    input: InputOf<Procedures[Name]>,
  ) => OutputOf<Procedures[Name]> | Promise<OutputOf<Procedures[Name]>>;
};

/** Procedures as their caller sees them. */
export type Api<Procedures> = {
  [Name in keyof Procedures]: (input: InputOf<Procedures[Name]>) => Promise<OutputOf<Procedures[Name]>>;
};

/** Every input is checked before its handler runs, and no other name can be called. */
export function validated<Procedures extends Record<string, Procedure>>(
  procedures: Procedures,
  handlers: Handlers<Procedures>,
): Api<Procedures> {
  const guarded = Object.entries(procedures).map(([name, { input }]) => [
    name,
    async (given: unknown): Promise<unknown> => {
      const checked = input.safeParse(given);
      if (!checked.success) throw new Error(z.prettifyError(checked.error));
      return handlers[name]?.(checked.data as never);
    },
  ]);
  return Object.assign(Object.create(null) as object, Object.fromEntries(guarded)) as Api<Procedures>;
}

export const session = z.string();
export const seq = z.number().int().positive();
