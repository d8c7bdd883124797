import { join } from "node:path";
import { PNG } from "pngjs";
import { expect, onTestFinished, test, vi } from "vitest";
import { compareImages } from "../../src/verify/cases/browser/screenshot.ts";
import { caseWith, folderWith, HOME, run, sees } from "./run-support.ts";

test("without Chromium a case is blocked, and says the cure", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("HEARSAY_CHROMIUM", join(folderWith(), "chrome"));
  const { verdict, reason } = await run({ trigger: { browser: HOME } });
  expect([verdict, reason]).toEqual(["blocked", expect.stringContaining("apt install chromium")]);
});

test("pictures of two sizes differ, whatever the tolerance", async () => {
  const blank = (width: number) => PNG.sync.write(new PNG({ width, height: 2 }));
  expect(await compareImages(blank(3), blank(4), 0.9)).toEqual({
    isWithinTolerance: false,
    summary: "it is 4x2 pixels, not 3x2",
  });
});

test.for([
  [{ trigger: { browser: { url: HOME, steps: [{ click: "a", press: "Enter" }] } } }, "only one of click and press"],
  [{ expects: [sees({ page: "p" }, { equals: "a" })] }, "needs a browser trigger"],
  [{ expects: [sees("trigger", { screenshot: "a.png" })] }, "only a page probe"],
  [{ trigger: { browser: HOME }, expects: [sees({ page: "p" }, { screenshot: "../a.png" })] }, "without .."],
] as const)("%j is invalid", ([keys, message]) => {
  expect(() => caseWith(keys)).toThrow(message);
});
