import { fetchTarget } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";

/** This clone's copy of the remote's target and tags. One fetch runs at a time, since two would fight over refs. */
export class Mirror {
  #last: Promise<void> = Promise.resolve();
  #next?: Promise<void>;
  #triedAt = Number.NEGATIVE_INFINITY;

  /** Settles with a fetch that began after this call. Callers that arrive together share it. */
  refresh(project: Project): Promise<void> {
    this.#next ??= this.#last.then(() => {
      this.#next = undefined;
      this.#triedAt = performance.now();
      return fetchTarget(project);
    });
    this.#last = this.#next.catch(() => {});
    return this.#next;
  }

  async refreshIfOlder(project: Project, ms: number): Promise<void> {
    if (performance.now() - this.#triedAt >= ms) await this.refresh(project);
  }
}
