/** A refusal with one of the engine's problem codes, which the engine then words. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(code);
  }
}

export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
