import type { Locator } from "playwright-core";
import type { Screenshot } from "../../../core/cases/browser.ts";
import type { Attachment } from "../../../core/cases/plan.ts";
import { messageOf } from "../../../core/errors.ts";
import { baselinePath } from "../run/assertions/golden.ts";
import type { AssertionResult } from "../run/assertions/result.ts";
import { withTimeout } from "../run/poll.ts";
import type { Evidence, RunningCase } from "../run/running-case.ts";
import { describeBrowserError, locateVisible, PAGE_TIMEOUT_MS } from "./page.ts";

const MAX_SHOTS = 5;

/** About ten screens of 2560x1600. A limit is needed because a PNG of a few kilobytes can unpack to gigabytes. */
const MAX_PIXELS = 41_000_000;

interface Difference {
  isWithinTolerance: boolean;
  summary: string;
  /** The pixels that differ, marked in red. */
  image?: Buffer;
}

export function describeScreenshot({ baseline, tolerance }: Screenshot): string {
  return `looks like ${baselinePath(baseline)}${tolerance ? ` within ${formatPercent(tolerance)} of the pixels` : ""}`;
}

export async function checkScreenshot(
  running: RunningCase,
  { element }: Evidence,
  wanted: Screenshot,
): Promise<AssertionResult> {
  if (!element) return { verdict: "unobserved", reason: "only a page probe has a screenshot" };
  if (running.definition.constraints.data !== "fixtures")
    return { verdict: "unobserved", reason: "a screenshot cannot be redacted, so it is taken of fixtures only" };
  return withTimeout(PAGE_TIMEOUT_MS, takeStableScreenshot(element, wanted.mask ?? [])).then(
    (taken) => compareWithBaseline(running, taken, wanted),
    (error: unknown) => ({ verdict: "unobserved", reason: describeBrowserError(error) }),
  );
}

/** Waits for two pictures in a row to be the same, so that a page is not caught while it is being drawn. */
async function takeStableScreenshot(element: Locator, masks: readonly string[]): Promise<Buffer> {
  const matches = await element.count();
  if (matches !== 1) throw new Error(`a screenshot is of one element, and the probe matches ${matches}`);
  const page = element.page();
  for (const selector of masks)
    if ((await locateVisible(page, selector).count()) === 0)
      throw new Error(`the mask ${selector} matches nothing visible`);
  const mask = masks.map((selector) => locateVisible(page, selector));
  let previous: Buffer | undefined;
  for (let shots = 0; shots < MAX_SHOTS; shots++) {
    const shot = await element.screenshot({ mask, animations: "disabled" });
    if (previous?.equals(shot)) return shot;
    previous = shot;
  }
  throw new Error("the page keeps changing; mask what moves");
}

/** Without a baseline the result is `unobserved`, and the screenshot is attached so that a person can approve it. */
async function compareWithBaseline(
  { baselines }: RunningCase,
  taken: Buffer,
  wanted: Screenshot,
): Promise<AssertionResult> {
  const baseline = baselinePath(wanted.baseline);
  const observed = attach("observed", taken);
  const unobserved = (reason: string): AssertionResult => ({
    verdict: "unobserved",
    reason,
    baseline,
    attachments: observed,
  });
  const stored = baselines[baseline];
  if (stored === undefined) return unobserved(`${baseline} has not been approved yet`);
  const approved = Buffer.from(stored, "base64");
  try {
    const { isWithinTolerance, summary, image } = await compareImages(approved, taken, wanted.tolerance ?? 0);
    if (isWithinTolerance) return { verdict: "pass", baseline, attachments: observed };
    const attachments = [...observed, ...attach("expected", approved), ...attach("difference", image)];
    return { verdict: "fail", reason: `it does not look like ${baseline}: ${summary}`, baseline, attachments };
  } catch (error) {
    return unobserved(`${baseline} cannot be compared with: ${messageOf(error)}`);
  }
}

function attach(role: Attachment["role"], png: Buffer | undefined): Attachment[] {
  return png ? [{ role, media_type: "image/png", base64: png.toString("base64") }] : [];
}

/** Pixels that differ only by anti-aliasing, or too little to see, are not counted. */
export async function compareImages(approved: Buffer, taken: Buffer, tolerance: number): Promise<Difference> {
  const [width, height] = readPngSize(taken);
  const [size, approvedSize] = [`${width}x${height}`, readPngSize(approved).join("x")];
  if (size !== approvedSize) return { isWithinTolerance: false, summary: `it is ${size} pixels, not ${approvedSize}` };
  const total = width * height;
  if (total > MAX_PIXELS) throw new Error(`it has more than ${MAX_PIXELS} pixels`);

  const [{ PNG }, { default: pixelmatch }] = await Promise.all([import("pngjs"), import("pixelmatch")]);
  const marked = new PNG({ width, height });
  const different = pixelmatch(PNG.sync.read(approved).data, PNG.sync.read(taken).data, marked.data, width, height);
  return {
    isWithinTolerance: different / total <= tolerance,
    summary: `${different} of ${total} pixels differ (${formatPercent(different / total)})`,
    ...(different > 0 && { image: PNG.sync.write(marked) }),
  };
}

/** Read from the header, without unpacking the image. */
function readPngSize(png: Buffer): [width: number, height: number] {
  if (png.length < 24 || png.toString("latin1", 1, 4) !== "PNG") throw new Error("it is not a PNG file");
  return [png.readUInt32BE(16), png.readUInt32BE(20)];
}

function formatPercent(share: number): string {
  return `${Number((share * 100).toPrecision(3))}%`;
}
