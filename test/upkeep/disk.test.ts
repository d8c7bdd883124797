import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { shell, stocked } from "./disk.ts";
import { newFile } from "./support.ts";

test("a limit on the size of files leaves no half export", async () => {
  const { dir, call, more } = await stocked();
  await call("import", { files: [more] });
  const file = newFile();
  expect(shell(dir, `ulimit -f 200; hearsay export ${file}`)).toMatchObject([{ error: { code: "disk_full" } }]);
  expect(readdirSync(dirname(file))).toEqual([]);
});
