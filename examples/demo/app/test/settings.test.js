import assert from "node:assert/strict";
import { test } from "node:test";
import { openSettings } from "../src/settings.js";

test("starts with the light theme", () => {
  assert.equal(openSettings("no-such-file.json").get("theme"), "light");
});

test("refuses an unknown setting", () => {
  assert.throws(() => openSettings("no-such-file.json").select("colour", "red"), /no setting/);
});
