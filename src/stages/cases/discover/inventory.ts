import { METHODS, type PromisedOperation } from "../../../adapters/traffic/findings.ts";
import { splitPath } from "../../../adapters/traffic/paths.ts";
import type { Gathered } from "./gather.ts";
import type { AcceptedProblem } from "./problems.ts";
import { Routes, withPlainIds } from "./routes.ts";
import { inferTemplates, isAsset } from "./templates.ts";
import { addUsage, toUsage, type Usage, wasNeverServed } from "./usage.ts";

/** A route, job or other way into the product. Its `path` is a template, such as `/orders/{id}`. */
export interface EntryPoint extends Usage {
  /** Its operation in an OpenAPI document. */
  promise?: PromisedOperation;
  /** The accepted problems that name it. */
  problems: AcceptedProblem[];
}

export function isHttp({ method }: Pick<Usage, "method">): boolean {
  return METHODS.includes(method);
}

export function entryPointName(entry: Pick<Usage, "method" | "path">): string {
  return `${isHttp(entry) ? "http " : ""}${entry.method} ${entry.path}`;
}

/** The name with every parameter as `{id}`, so that it stays the same when an OpenAPI document later names them. */
export function entryPointKey({ method, path }: Pick<Usage, "method" | "path">): string {
  return entryPointName({ method, path: isHttp({ method }) ? withPlainIds(path) : path });
}

/** The entry points, with OpenAPI operations, recorded traffic and accepted problems joined by route. */
export class Inventory {
  /** Requests for static assets, preflights, and requests for what does not exist. */
  leftOut = 0;
  readonly #entries = new Map<string, EntryPoint>();
  readonly #routes = new Routes<EntryPoint>();

  constructor({ operations, usages }: Gathered, problems: readonly AcceptedProblem[]) {
    for (const operation of operations) this.#addPromise(operation);
    this.#addUsages([...usages.values()]);
    for (const problem of problems) this.#addProblem(problem);
  }

  get entries(): EntryPoint[] {
    return [...this.#entries.values()];
  }

  find(method: string, path: string): EntryPoint | undefined {
    return this.#routes.find(method, path);
  }

  #entry(method: string, path: string): EntryPoint {
    const key = entryPointKey({ method, path });
    const known = this.#entries.get(key);
    if (known) return known;
    const entry = { ...toUsage({ method, path, failed: false, signedIn: false }), uses: 0, problems: [] };
    this.#entries.set(key, entry);
    if (isHttp(entry)) this.#routes.add(method, path, entry);
    return entry;
  }

  #addPromise(promise: PromisedOperation): void {
    const { method, path, bases } = promise;
    const entry = this.#entry(method, `/${splitPath(`${bases[0]}${path}`).join("/")}`);
    entry.promise ??= promise;
    // Behind a proxy, the server logs `/orders` for `/api/v1/orders`, so the path with no base matches too.
    for (const base of new Set([...bases, ""])) if (base !== bases[0]) this.#routes.add(method, base + path, entry);
  }

  #addUsages(usages: readonly Usage[]): void {
    const unpromised: Usage[] = [];
    for (const usage of usages) {
      const { method, path } = usage;
      const entry = isHttp(usage) ? this.find(method, path) : this.#entry(method, path);
      if (entry) addUsage(entry, usage);
      else if (["HEAD", "OPTIONS"].includes(method) || isAsset(method, path) || wasNeverServed(usage))
        this.leftOut += usage.uses;
      else unpromised.push(usage);
    }
    const templates = inferTemplates(unpromised.map(({ path }) => path));
    for (const usage of unpromised) addUsage(this.#entry(usage.method, templates.get(usage.path) ?? usage.path), usage);
  }

  #addProblem(problem: AcceptedProblem): void {
    for (const { method, path, isPublic } of problem.mentions) {
      // What only a private report names may add weight to a known route, but is never written down.
      const entry =
        this.find(method, path) ?? (isPublic && this.#entry(method, inferTemplates([path]).get(path) ?? path));
      if (entry && !entry.problems.includes(problem)) entry.problems.push(problem);
    }
  }
}
