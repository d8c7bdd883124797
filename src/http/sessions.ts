import { stat } from "node:fs/promises";
import { blocked, messageOf } from "../core/errors.ts";
import type { Actor } from "../core/roles.ts";
import type { CallOptions } from "../mcp/server.ts";
import { Session, type SessionOptions } from "../operations/session.ts";

/** Two connections to the store: a write that waits for the lock holds its own, and no read may queue behind it. */
export class Sessions {
  readonly reader: Session;
  readonly writer: Session;
  #config = { stamp: "", isValid: Promise.resolve(true) };

  constructor(options: SessionOptions) {
    this.reader = new Session(options);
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
    if (stamp !== this.#config.stamp)
      this.#config = { stamp, isValid: this.#config.isValid.then(() => this.#reload()) };
    return this.#config.isValid;
  }

  async #reload(): Promise<boolean> {
    try {
      await this.writer.reloadSettings();
      await this.reader.reloadSettings();
      return true;
    } catch (error) {
      this.writer.progress({ message: `Changes are refused until the config is mended. ${messageOf(error)}` });
      return false;
    }
  }

  async close(): Promise<void> {
    await this.reader.close();
    await this.writer.close();
  }
}
