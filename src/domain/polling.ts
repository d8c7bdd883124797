import { HearsayError, Pause } from "../core/errors.ts";
import type { Project } from "./project.ts";

export const POLL_EVERY_MS = 60_000;

/** When each subject was last tried in this run of the engine. A single run tries each once. */
export class Tries {
  readonly #watch: boolean;
  readonly #at = new Map<string, string>();

  constructor(watch: boolean) {
    this.#watch = watch;
  }

  lastAt(subject: string): string | undefined {
    return this.#at.get(subject);
  }

  forget(subject: string): void {
    this.#at.delete(subject);
  }

  isDue({ store }: Pick<Project, "store">, subject: string, everyMs = POLL_EVERY_MS): boolean {
    const at = this.#at.get(subject);
    return at === undefined || (this.#watch && Math.abs(Date.parse(store.now()) - Date.parse(at)) >= everyMs);
  }

  /** Polling has to go on through any outage, so an error is never backed off or parked. A rate limit is sat out. */
  async run({ store }: Pick<Project, "store">, subject: string, work: () => Promise<string>): Promise<string> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Pause || !(error instanceof HearsayError)) throw error;
      throw new Pause(error.code, error.message, error.hint, store.now());
    } finally {
      this.#at.set(subject, store.now());
    }
  }
}
