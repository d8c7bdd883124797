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

function toHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof BadInput)
    return new HttpError(400, error.code, error.message, "/api/openapi.json describes every field.");
  if (error instanceof HearsayError && !isInternal(error))
    return new HttpError(STATUS_FOR_KIND[error.kind], error.code, error.message, error.hint);
  if (error instanceof HearsayError && error.code === "store_busy")
    return new HttpError(503, error.code, error.message, "Try again later.", { "Retry-After": "30" });
  if (error instanceof HearsayError && error.code === "database_unavailable")
    return new HttpError(503, error.code, "The database cannot be reached.", "Try again later.", {
      "Retry-After": "10",
    });
  if (isStorageFault(error))
    return new HttpError(
      503,
      "store_unavailable",
      "Hearsay cannot use its store.",
      "The output of `hearsay serve` says why.",
    );
  return new HttpError(500, "internal_error", "Hearsay failed.", "Try again. The output of `hearsay serve` says why.");
}

export function answerError(context: Context, error: unknown): Response {
  const { status, code, message, hint, headers } = toHttpError(error);
  const field = error instanceof HearsayError ? error.field : undefined;
  return context.json({ error: { code, message, hint, field } }, status, headers);
}
