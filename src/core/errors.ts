/**
 * What a caller can do about an error. Each face maps it to its own signal (an exit code, an HTTP status).
 * - `invalid`: the usage, config or input is wrong.
 * - `not_found`: an id names nothing.
 * - `refused`: the request is well formed, but the rules or the current state do not allow it.
 * - `forbidden`: the caller's role does not allow it.
 * - `blocked`: something outside the request keeps it from running.
 * - `broken`: git, the store or Hearsay itself failed.
 */
export type ErrorKind = "invalid" | "not_found" | "refused" | "forbidden" | "blocked" | "broken";

interface FaultOptions extends ErrorOptions {
  /** The input field at fault. */
  field?: string;
}

/** An error that a user can act on: `code` is stable, `message` names the fault and `hint` the cure. */
export class HearsayError extends Error {
  readonly kind: ErrorKind;
  readonly code: string;
  readonly hint: string;
  /** If it is set, the message and the hint name fields in backticks, never as flags, and `respell` can reword them. */
  readonly field: string | undefined;

  constructor(kind: ErrorKind, code: string, message: string, hint: string, options?: FaultOptions) {
    super(message, options);
    this.name = "HearsayError";
    this.kind = kind;
    this.code = code;
    this.hint = hint;
    this.field = options?.field;
  }
}

/** The input does not fit the operation. Each face replaces the hint with where its own fields are described. */
export class BadInput extends HearsayError {
  constructor(message: string, field?: string) {
    super("invalid", "invalid_input", message, "See the reference for the fields that it takes.", { field });
  }
}

/** A field's name in backticks, or before the colon of a fault such as `reason: missing` or `risk[0]: missing`. */
const FIELD_NAME = /`(\w+)`|(?<=^|; )(\w+)(?=(?:\[\d+\]|\.\w+)*: )/g;

/**
 * An error's text with its fields named as one face spells them: `review_on` is `--review-on`, or a form's label.
 * Lines after the first quote a program's output, and are left alone.
 */
export function respell(text: string, spellings: ReadonlyMap<string, string>): string {
  return text.replace(/^.*/, (line) =>
    line.replace(FIELD_NAME, (whole, quoted, leading) => spellings.get(quoted ?? leading) ?? whole),
  );
}

/** Nothing is wrong, but the step has to wait. It is tried again at `until`, and never parked. */
export class Pause extends HearsayError {
  readonly until: string;

  constructor(code: string, message: string, hint: string, until: string) {
    super("blocked", code, message, hint);
    this.until = until;
  }
}

type ErrorFactory = (code: string, message: string, hint: string, options?: FaultOptions) => HearsayError;

function errorsOfKind(kind: ErrorKind): ErrorFactory {
  return (code, message, hint, options) => new HearsayError(kind, code, message, hint, options);
}

export const invalid: ErrorFactory = errorsOfKind("invalid");
export const notFound: ErrorFactory = errorsOfKind("not_found");
export const refused: ErrorFactory = errorsOfKind("refused");
export const forbidden: ErrorFactory = errorsOfKind("forbidden");
export const blocked: ErrorFactory = errorsOfKind("blocked");
export const broken: ErrorFactory = errorsOfKind("broken");

/** For a `catch` that passes over a fault which a user can mend, such as a broken file. Any other error is thrown on. */
export function ignoreHearsayError(error: unknown): undefined {
  if (!(error instanceof HearsayError)) throw error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Hearsay or system error, such as `lease_lost` or `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
