import type { OutputListener } from "../../system/process.ts";

const KEPT = 48 * 1024;
/** Longer than any secret that redaction knows, so that the rest of one whose start was cut off is never shown. */
const LEAD_IN = 17 * 1024;
const SAVE_EVERY_MS = 1000;

export interface LiveLogOptions {
  /** It may grow during the run. A login token that the agent renews is known only by its shape until the run ends. */
  secrets: readonly string[];
  scrub(text: string): Promise<string>;
  save(log: string): Promise<unknown>;
}

/** Saves the end of a running program's output. Only whole lines count, so a chunk's edge never splits a secret. */
export class LiveLog {
  readonly #options: LiveLogOptions;
  readonly #unfinished = { stdout: "", stderr: "" };
  readonly #timer = setInterval(() => void this.flush(), SAVE_EVERY_MS).unref();
  #lines = "";
  #isCut = false;
  #isSaved = true;
  #saving: Promise<unknown> | undefined;

  constructor(options: LiveLogOptions) {
    this.#options = options;
  }

  readonly append: OutputListener = (text, stream) => {
    const held = this.#unfinished[stream] + text;
    const end = this.#settledLength(held);
    this.#unfinished[stream] = held.slice(end).slice(-KEPT);
    if (end === 0) return;
    const lines = this.#lines + held.slice(0, end);
    this.#isCut ||= lines.length > KEPT;
    this.#lines = lines.slice(-KEPT);
    this.#isSaved = false;
  };

  /** A failed save is tried again at the next flush. If the lease was lost, the abort signal ends the run. */
  async flush(): Promise<void> {
    if (!this.#isSaved && !this.#saving) {
      this.#isSaved = true;
      this.#saving = this.#save(this.#lines, this.#isCut)
        .catch(() => (this.#isSaved = false))
        .finally(() => (this.#saving = undefined));
    }
    await this.#saving;
  }

  /** After this nothing is saved, so the whole log can take its place. */
  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.#saving;
  }

  async #save(lines: string, isCut: boolean): Promise<void> {
    const safe = await this.#options.scrub(lines);
    await this.#options.save(isCut ? `[… earlier output left out …]\n${safe.slice(LEAD_IN)}` : safe);
  }

  /** Up to the last line break that is not inside a secret of several lines, or inside what may become one. */
  #settledLength(text: string): number {
    let end = text.lastIndexOf("\n") + 1;
    for (const secret of this.#options.secrets) {
      for (let cut = secret.indexOf("\n") + 1; cut > 0 && cut < secret.length; cut = secret.indexOf("\n", cut) + 1) {
        if (text.endsWith(secret.slice(0, cut), end)) end = text.slice(0, end - cut).lastIndexOf("\n") + 1;
      }
    }
    return end;
  }
}
