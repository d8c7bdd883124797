import { expect, test } from "vitest";
import { jestRunner } from "../../src/verify/runners/javascript/index.ts";
import { manifest, setupChanges } from "./javascript.ts";

test("set-up includes package.json's settings and added mocks of packages, but not versions", async () => {
  const settings = { jest: { setupFiles: ["<rootDir>/tools/env.js"] }, devDependencies: { jest: "29", ms: "2" } };
  const changes = (patch) => setupChanges(jestRunner, manifest("jest", settings), patch);
  const edited = (rest) => changes(manifest("jest", { ...settings, ...rest }));
  expect(await edited({ version: "2.0.0", devDependencies: { jest: "^30" } })).toEqual([]);
  expect(await edited({ jest: { testMatch: ["**/new.js"] } })).toEqual(["package.json"]);
  expect(await edited({ devDependencies: { jest: "file:./fake" } })).toEqual(["package.json"]);
  const setup = { "tools/env.js": "", "jest.config.ts": "", ".babelrc": "", "__mocks__/ms.js": "" };
  expect(await changes({ ...setup, "lib/__mocks__/player.js": "" })).toEqual(Object.keys(setup));
});

test("set-up includes the files that a wrapper loads by name", async () => {
  const patch = { "src/setupTests.ts": "", "src/player.ts": "" };
  expect(await setupChanges(jestRunner, manifest("react-scripts test"), patch)).toEqual(["src/setupTests.ts"]);
});
