import { randomBytes } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { blocked, broken, codeOf, type HearsayError, invalid } from "../../core/errors.ts";
import { parseJson } from "../../core/parse/json.ts";
import { STORE_KEY_VARIABLE } from "../../system/environment.ts";
import { unpackArchive } from "../archive/read.ts";
import { archiveParts, compressPart } from "../archive/write.ts";
import { inSnapshot } from "../copy.ts";
import { readLayout, type TableLayout } from "../layout.ts";
import type { Store } from "../store.ts";
import { type Cipher, deriveCipher } from "./cipher.ts";
import { cellsWorthSaving } from "./news.ts";

// A sealed store is a backup, cut into parts that are encrypted one by one. Each part is a file named after its keyed
// hash, so a save makes new files only for the rows that changed. `manifest` lists the parts, and is encrypted too.

const VERSION = 1;
const Header = z.object({ hearsay_store: z.int(), salt: z.string(), key_check: z.string() });
const Manifest = z.object({ parts: z.array(z.string()), fingerprint: z.string() });

/** Files by name. */
export type Files = Map<string, Buffer>;

export interface Sealed {
  files: Files;
  /** Differs between two versions of a store only if one has something that is worth saving. */
  fingerprint: string;
}

/** Seals one store, time after time, under one key. */
export class Sealer {
  readonly #cipher: Cipher;
  readonly #header: Buffer;
  #files: Files;
  #layout?: TableLayout[];

  private constructor(cipher: Cipher, salt: string, files: Files) {
    const header = { hearsay_store: VERSION, salt, key_check: cipher.hash("key") };
    this.#cipher = cipher;
    this.#header = Buffer.from(`${JSON.stringify(header satisfies z.infer<typeof Header>)}\n`);
    this.#files = files;
  }

  static async create(secret: string): Promise<Sealer> {
    const salt = randomBytes(16).toString("hex");
    return new Sealer(await deriveCipher(secret, salt), salt, new Map());
  }

  /** Makes a SQLite store in `folder` from `files`, and gives their fingerprint. Errors call them `place`. */
  static async unseal(
    secret: string,
    files: Files,
    { place, folder, signal }: { place: string; folder: string; signal: AbortSignal },
  ): Promise<{ sealer: Sealer; fingerprint: string }> {
    const stated = parseJson(files.get("header")?.toString() ?? "");
    if ((Header.pick({ hearsay_store: true }).safeParse(stated).data?.hearsay_store ?? 0) > VERSION)
      throw tooNew(place);
    const header = Header.safeParse(stated).data;
    if (!header) throw damaged(place);
    const cipher = await deriveCipher(secret, header.salt);
    if (header.key_check !== cipher.hash("key")) {
      throw invalid(
        "wrong_store_key",
        `${STORE_KEY_VARIABLE} is not the key that ${place} was saved with.`,
        "Nothing was changed. Set it to that key.",
      );
    }
    const open = (name: string): Buffer => {
      try {
        return cipher.open(name, files.get(name) ?? Buffer.alloc(0));
      } catch (cause) {
        throw damaged(place, cause);
      }
    };
    const { parts, fingerprint } = Manifest.parse(parseJson(open("manifest").toString()));
    const path = join(folder, "records.backup");
    await writeFile(path, parts.map(open));
    await unpackArchive({ path, name: place }, folder, signal).catch((error: unknown) => {
      throw codeOf(error) === "backup_too_new" ? tooNew(place) : error;
    });
    await rm(path);
    return { sealer: new Sealer(cipher, header.salt, files), fingerprint };
  }

  /** A part that has not changed since the last call is the same buffer as it was then. */
  async seal(store: Store): Promise<Sealed> {
    const cipher = this.#cipher;
    this.#layout ??= await readLayout();
    const layout = this.#layout;
    const files: Files = new Map([["header", this.#header]]);
    const parts: string[] = [];
    const lasting: unknown[] = [];
    await inSnapshot(store, async (db) => {
      for await (const { text, batch } of archiveParts({ db, kind: store.kind, layout }, store.now())) {
        const name = cipher.hash(text);
        parts.push(name);
        files.set(name, this.#files.get(name) ?? cipher.seal(name, await compressPart(text)));
        if (batch) lasting.push(...(cellsWorthSaving(batch.table, batch.rows) ?? [name]));
      }
    });
    const fingerprint = cipher.hash(JSON.stringify(lasting));
    const manifest: z.infer<typeof Manifest> = { parts, fingerprint };
    this.#files = files.set("manifest", cipher.seal("manifest", Buffer.from(JSON.stringify(manifest))));
    return { files, fingerprint };
  }
}

function tooNew(place: string): HearsayError {
  return blocked("store_too_new", `A newer Hearsay saved ${place}.`, "Upgrade Hearsay here. Nothing was changed.");
}

function damaged(place: string, cause?: unknown): HearsayError {
  return broken(
    "store_damaged",
    `${place} is damaged, or is not a Hearsay store.`,
    "Nothing was changed. Delete the ref with `git push --delete`, then `hearsay restore` a backup.",
    { cause },
  );
}
