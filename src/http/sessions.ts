import { stat } from "node:fs/promises";
import { blocked, messageOf } from "../core/errors.ts";
import type { Actor } from "../core/roles.ts";
import type { CallOptions } from "../mcp/server.ts";
import { Session, type SessionOptions } from "../operations/session.ts";

/** A commit or a fetch can change the settings without touching the file, so git is asked this often. */
const ASK_GIT_EVERY_MS = 1000;

/** Two connections to the store: a write that waits for the lock holds its own, and no read may queue behind it. */
export class Sessions {
  readonly reader: Session;
  readonly writer: Session;
  #config = { stamp: "", at: 0, isValid: Promise.resolve(true) };

  #lastError = "";
  #isReloading = false;

  constructor(options: SessionOptions) {
    // What they would say of the settings is the same, and is said once.
    this.reader = new Session({ ...options, progress: undefined });
    this.writer = new Session(options);
  }

  async open(): Promise<void> {
    await this.writer.project();
    await this.reader.project();
  }

  /** A remote caller's view, under the config as it is now. While that is broken, reads use the last valid one. */
  async as(actor: Actor, { reads, signal, progress }: CallOptions): Promise<Session> {
    if (!(await this.reloadConfigIfChanged()) && !reads)
      throw blocked("config_broken", "The project's config cannot be read.", "`hearsay doctor` says what to mend.");
    return (reads ? this.reader : this.writer).as(actor, { remote: true, signal, progress });
  }

  /** Returns whether the config is valid. */
  async reloadConfigIfChanged(): Promise<boolean> {
    const file = await stat((await this.reader.settings()).configFile).catch(() => undefined);
    const stamp = `${file?.ino} ${file?.size} ${file?.mtimeMs}`;
    const at = performance.now();
    if (stamp !== this.#config.stamp || (at - this.#config.at > ASK_GIT_EVERY_MS && !this.#isReloading))
      this.#config = { stamp, at, isValid: this.#config.isValid.then(() => this.#reload()) };
    return this.#config.isValid;
  }

  async #reload(): Promise<boolean> {
    this.#isReloading = true;
    try {
      await this.writer.reloadSettings();
      await this.reader.reloadSettings();
      this.#lastError = "";
      return true;
    } catch (error) {
      const message = `Changes are refused until the config is mended. ${messageOf(error)}`;
      if (message !== this.#lastError) this.writer.progress({ message });
      this.#lastError = message;
      return false;
    } finally {
      this.#isReloading = false;
    }
  }

  async close(): Promise<void> {
    await this.reader.close();
    await this.writer.close();
  }
}
