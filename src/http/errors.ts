import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { isStorageFault } from "../core/disk-errors.ts";
import { BadInput, type ErrorKind, HearsayError } from "../core/errors.ts";

const STATUS_FOR_KIND: Record<ErrorKind, ContentfulStatusCode> = {
  invalid: 400,
  forbidden: 403,
  not_found: 404,
  refused: 409,
  broken: 500,
  blocked: 503,
};

/** An error with its own status and headers, such as 429 with Retry-After. */
export class HttpError extends HearsayError {
  readonly status: ContentfulStatusCode;
  readonly headers: Record<string, string>;

  constructor(status: ContentfulStatusCode, code: string, message: string, hint: string, headers = {}) {
    super("refused", code, message, hint);
    this.status = status;
    this.headers = headers;
  }
}

/** Such a message may name files, queries or commands, so it goes to the operator alone. */
export function isInternal(error: unknown): boolean {
  return !(error instanceof HearsayError) || error.kind === "broken";
}

function tryLater(code: string, message: string, seconds: number): HttpError {
  return new HttpError(503, code, message, "Try again later.", { "Retry-After": String(seconds) });
}

function toHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof HearsayError) {
    const { kind, code, message } = error;
    const hint = error instanceof BadInput ? "/api/openapi.json describes every field." : error.hint;
    if (!isInternal(error)) return new HttpError(STATUS_FOR_KIND[kind], code, message, hint);
    if (code === "store_busy") return tryLater(code, message, 30);
    if (code === "database_unavailable") return tryLater(code, "The database cannot be reached.", 10);
  }
  const hint = "The output of `hearsay serve` says why.";
  if (isStorageFault(error)) return new HttpError(503, "store_unavailable", "Hearsay cannot use its store.", hint);
  return new HttpError(500, "internal_error", "Hearsay failed.", `Try again. ${hint}`);
}

export function answerError(context: Context, error: unknown): Response {
  const { status, code, message, hint, headers } = toHttpError(error);
  const field = error instanceof HearsayError ? error.field : undefined;
  return context.json({ error: { code, message, hint, field } }, status, headers);
}
