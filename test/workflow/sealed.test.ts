import { expect, test } from "vitest";
import { acquireLease } from "../../src/store/leases.ts";
import { type Files, Sealer } from "../../src/store/sealed/index.ts";
import { updateSource, writeCursors } from "../../src/store/sources.ts";
import { processId } from "../../src/system/host.ts";
import { REPORT } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { folder } from "../support/repository.ts";

const KEY = "made-up key for these tests";
const unseal = (files: Files) =>
  Sealer.unseal(KEY, files, { place: "the ref", folder: folder(), signal: new AbortController().signal });

test("a sealed store shows any damage, and only what lasts counts as news", async () => {
  const project = testProject({}, {}, { databaseUrl: "" });
  await project.importRows([REPORT]);
  const { store } = await project.session().project();
  const poll = async (time: string) => {
    await updateSource(store.db, "forum", { collected_at: time });
    await writeCursors(store.db, "forum", { since: time });
    await acquireLease(store.db, time, processId(), 1000);
  };
  await poll("2026-10-20T09:00:00.000Z");
  const sealer = await Sealer.create(KEY);
  const { files, fingerprint } = await sealer.seal(store);
  expect((await unseal(files)).fingerprint).toBe(fingerprint);

  await poll("2026-10-20T10:00:00.000Z");
  const later = await sealer.seal(store);
  expect(later.fingerprint).toBe(fingerprint);
  // The manifest, the checksum, and the three tables.
  expect([...later.files].filter(([name, content]) => files.get(name) !== content)).toHaveLength(5);
  await acquireLease(store.db, "t-1", "ada@example.com", 1000);
  expect((await sealer.seal(store)).fingerprint).not.toBe(fingerprint);

  const [, one, other] = [...files.keys()];
  const changed = (name: string, content: Buffer | string) => new Map(files).set(name, Buffer.from(content));
  const flipped = Buffer.from(files.get(one)).map((byte, at) => (at === 20 ? byte ^ 1 : byte));
  const damages = [
    changed(one, Buffer.from(flipped)),
    changed(one, files.get(other)),
    changed("manifest", ""),
    new Map(),
  ];
  for (const damaged of damages) await expect(unseal(damaged)).rejects.toMatchObject({ code: "store_damaged" });
  await expect(unseal(changed("header", '{"hearsay_store":2}'))).rejects.toMatchObject({ code: "store_too_new" });
});
