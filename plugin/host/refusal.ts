/** A refusal with one of the engine's problem codes, which the engine then words. */
export class Refusal extends Error {
  override readonly name = "dshkeep refusal";

  constructor(
    readonly code: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(code);
  }
}

export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** By name, since each component's bundle has its own copy of the class. */
export const asRefusal = (error: unknown): Refusal =>
  error instanceof Error && error.name === "dshkeep refusal"
    ? (error as Refusal)
    : new Refusal("host-failed", { cause: causeOf(error) });
