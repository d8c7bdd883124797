import type { InputOf, OperationName, ResultOf } from "../../../src/operations/index.ts";
import { currentToken, setToken } from "./token.ts";

export type { InputOf, OperationName, ResultOf };

export const LARGEST_PAGE = 1000;

interface ErrorBody {
  code: string;
  message: string;
  hint: string;
  /** The input field at fault. */
  field?: string;
}

export class ApiError extends Error {
  /** 0 when the server gave no answer. */
  readonly status: number;
  readonly code: string;
  readonly hint: string;
  readonly field: string | undefined;

  constructor(status: number, { code, message, hint, field }: ErrorBody) {
    super(message);
    this.status = status;
    this.code = code;
    this.hint = hint;
    this.field = field;
  }

  /** Asking again would get the same answer. */
  get isFinal(): boolean {
    return this.status >= 400 && this.status < 500 && this.status !== 429;
  }
}

const UNREACHABLE: ErrorBody = {
  code: "unreachable",
  message: "Hearsay did not answer.",
  hint: "Check that `hearsay serve` is still running.",
};

/** A successful response from `/api/<path>`. A token that the server refuses is forgotten. */
export async function request(path: string, init: RequestInit = {}, token = currentToken()): Promise<Response> {
  const headers = { ...init.headers, Authorization: `Bearer ${token}` };
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => undefined);
  if (!response) throw new ApiError(0, UNREACHABLE);
  if (response.ok) return response;
  if (response.status === 401 && token === currentToken()) setToken(null);
  const body: { error?: ErrorBody } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, body.error ?? UNREACHABLE);
}

function post(name: OperationName, input: object): Promise<Response> {
  const headers = { "Content-Type": "application/json" };
  return request(name.replace(" ", "/"), { method: "POST", headers, body: JSON.stringify(input) });
}

/** The server gives a list a page at a time. One that is asked for with no `limit` is read to its end. */
export async function call<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<ResultOf<Name>> {
  let response = await post(name, input);
  const result = await response.json();
  while (response.headers.has("Link") && !("limit" in input)) {
    const key = response.headers.get("Rows-Key");
    const rows: unknown[] = key ? result[key] : result;
    response = await post(name, { ...input, offset: rows.length, limit: LARGEST_PAGE });
    const page = await response.json();
    rows.push(...(key ? page[key] : page));
  }
  return result;
}
