import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { codeOf } from "../../src/core/errors.ts";
import { withLease } from "../../src/engine/lease.ts";
import { person, REPORT } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { everyRow, newFile, ON_SQLITE, reports, sealed } from "./support.ts";

const HEADER = { hearsay_export: 1, format: 25, taken_at: "2026-10-20T09:00:00.000Z" };

test("a project is not moved while a step runs in it", async () => {
  const { call, session } = testProject({}, {}, ON_SQLITE);
  const moving = withLease(await session().project(), person("a"), "t-1", () => call("migrate", { to: "no URL" }));
  await expect(moving).rejects.toMatchObject({ code: "store_in_use" });
  await expect(call("migrate", { to: "no URL" })).rejects.toMatchObject({ code: "invalid_database_url" });
});

test("a backup is private, and replaces only an earlier one", async () => {
  const { call, importRows } = testProject();
  await importRows(reports(0, 2));
  const file = newFile();
  await call("backup", { file });
  await call("backup", { file });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(dirname(file))).toEqual(["saved"]);
  await expect(call("backup", { file: "hearsay.yaml" })).rejects.toMatchObject({ code: "file_exists" });
  await expect(call("export", { file: "no/such/folder" })).rejects.toMatchObject({ code: "unwritable_file" });
  await expect(testProject({}, {}, ON_SQLITE).call("backup", { file })).rejects.toMatchObject({ code: "no_store" });
  const collector = { id: "token:test", roles: ["collector"] } as const;
  await expect(testProject().call("import", { files: [file] }, collector)).rejects.toMatchObject({ code: "forbidden" });
  await expect(call("import", { files: [file], source: "forum" })).rejects.toMatchObject({ code: "whole_export" });
});

test.for(["backup", "export"] as const)("a cut or altered %s is refused, and changes nothing", async (name) => {
  const [source, target] = [testProject(), testProject()];
  await source.importRows(reports(0, 3));
  const file = newFile();
  await source.call(name, { file });
  const whole = readFileSync(file);
  const before = await everyRow(target);
  const places = [0.1, 0.3, 0.5, 0.7, 0.9].map((part) => Math.floor(whole.length * part)).concat(1, whole.length - 1);
  const flipped = (at: number) => Buffer.from(whole).fill((whole[at] ?? 0) ^ 0x55, at, at + 1);
  const lastLine = whole.lastIndexOf("\n", -2) + 1;
  for (const bytes of [whole.subarray(0, lastLine), ...places.flatMap((at) => [whole.subarray(0, at), flipped(at)])]) {
    writeFileSync(file, bytes);
    expect(await target.call("restore", { file }).catch(codeOf)).toMatch(/^(damaged_backup|not_a_backup)$/);
    if (name === "export" && bytes.length > 1)
      expect(await target.call("import", { files: [file] }).catch(codeOf)).toBe("damaged_backup");
  }
  expect(await everyRow(target)).toEqual(before);
});

test.for([
  ["a later format", [{ ...HEADER, format: 9999 }], "backup_too_new"],
  ["an unknown table", [HEADER, { hearsay_table: "migrations", row: { version: 1 } }], "damaged_backup"],
  ["an unknown column", [HEADER, { hearsay_table: "links", row: { other: "a" } }], "damaged_backup"],
  ["a row that points nowhere", [HEADER, { hearsay_table: "links", row: { attempt_id: "a" } }], "damaged_backup"],
] as const)("a true checksum does not excuse %s", async ([, lines, code]) => {
  const file = newFile();
  writeFileSync(file, sealed([...lines]));
  await expect(testProject().call("restore", { file })).rejects.toMatchObject({ code });
});

test("an export of an earlier format is migrated as it loads", async () => {
  const file = newFile();
  const row = { source_key: "github", key: "issues", value: '"7"' };
  writeFileSync(
    file,
    sealed([
      { ...HEADER, format: 9 },
      { hearsay_table: "cursors", row },
    ]),
  );
  const project = testProject();
  await project.call("import", { files: [file] });
  expect(await everyRow(project)).toMatchObject({ cursors: [JSON.stringify(row)], index_state: [expect.any(String)] });
});

test("the export that format 25 wrote still loads", async () => {
  const { call } = testProject();
  await call("import", { files: [join(import.meta.dirname, "format-25.backup")] });
  expect(await call("task list", {})).toMatchObject([{ status: "notification_pending" }]);
  expect(await call("outbox list", {})).toMatchObject([{ kind: "reply", status: "waiting" }]);
  expect(await call("signal list", {})).toMatchObject([{ title: REPORT.title }]);
});
