/** One use of an entry point. Nothing else of a request is kept: no query, header, body or address. */
export interface Use {
  /** An HTTP method, or `consume`, `rpc` or `job` for what a trace starts with. */
  method: string;
  /** Segments that look like ids are replaced, as in `/orders/{id}`. */
  path: string;
  status?: number;
  failed: boolean;
  signedIn: boolean;
  /** Where its trace wrote, such as "table orders". */
  writes?: string[];
  /** The queues and topics that its trace went through. */
  hops?: string[];
}

/** One operation of an OpenAPI document. */
export interface PromisedOperation {
  method: string;
  /** As the document spells it, without a base. */
  path: string;
  /** The paths of its servers, such as "/v1". There is at least one, which may be empty. */
  bases: string[];
  summary: string | undefined;
  secured: boolean;
  deprecated: boolean;
  /** The lowest 2xx or 3xx status among its responses. */
  status: number | undefined;
  /** Path parameters and required query parameters, with the document's own examples. */
  parameters: Array<{ name: string; in: "path" | "query"; example: string | undefined }>;
  bodyExample: unknown;
}

/** Where a reader puts what it finds. */
export interface Findings {
  use(use: Use): void;
  operation(operation: PromisedOperation): void;
  /** Well formed, but no use of the product: a start-up message, a port scan, a request to a third party. */
  skip(): void;
  /** The reason never quotes the input, which may hold secrets. */
  reject(place: string, reason: string): void;
}

export const METHODS: readonly string[] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
export const WRITING_METHODS: readonly string[] = ["POST", "PUT", "PATCH", "DELETE"];
