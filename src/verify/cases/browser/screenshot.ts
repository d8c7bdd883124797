import type { Locator } from "playwright-core";
import type { Screenshot } from "../../../core/cases/browser.ts";
import type { Attachment } from "../../../core/cases/plan.ts";
import { messageOf } from "../../../core/errors.ts";
import type { Check } from "../run/assertions/check.ts";
import { baselinePath } from "../run/assertions/golden.ts";
import { within } from "../run/poll.ts";
import type { Evidence, Scene } from "../run/scene.ts";
import { differenceOf, percent } from "./compare.ts";
import { faultOf, PATIENCE_MS, shown } from "./page.ts";

const MOST_SHOTS = 5;

export function describeScreenshot({ baseline, tolerance }: Screenshot): string {
  return `looks like ${baselinePath(baseline)}${tolerance ? ` within ${percent(tolerance)} of the pixels` : ""}`;
}

export async function checkScreenshot(scene: Scene, { element }: Evidence, wanted: Screenshot): Promise<Check> {
  if (!element) return { verdict: "unobserved", reason: "only a page probe has a screenshot" };
  if (scene.definition.constraints.data !== "fixtures")
    return { verdict: "unobserved", reason: "a screenshot cannot be redacted, so it is taken of fixtures only" };
  return within(PATIENCE_MS, photograph(element, wanted.mask ?? [])).then(
    (taken) => compare(scene, taken, wanted),
    (error: unknown) => ({ verdict: "unobserved", reason: faultOf(error) }),
  );
}

/** Waits for two pictures in a row to be the same, so that a page is not caught while it is being drawn. */
async function photograph(element: Locator, masks: readonly string[]): Promise<Buffer> {
  const matches = await element.count();
  if (matches !== 1) throw new Error(`a screenshot is of one element, and the probe matches ${matches}`);
  const page = element.page();
  for (const selector of masks)
    if ((await shown(page, selector).count()) === 0) throw new Error(`the mask ${selector} matches nothing visible`);
  const mask = masks.map((selector) => shown(page, selector));
  let previous: Buffer | undefined;
  for (let shots = 0; shots < MOST_SHOTS; shots++) {
    const shot = await element.screenshot({ mask, animations: "disabled" });
    if (previous?.equals(shot)) return shot;
    previous = shot;
  }
  throw new Error("the page keeps changing; mask what moves");
}

/** With no baseline nothing is shown, but the picture is kept so that a person can approve it. */
async function compare({ baselines }: Scene, taken: Buffer, wanted: Screenshot): Promise<Check> {
  const baseline = baselinePath(wanted.baseline);
  const observed = attach("observed", taken);
  const unobserved = (reason: string): Check => ({ verdict: "unobserved", reason, baseline, attachments: observed });
  const stored = baselines[baseline];
  if (stored === undefined) return unobserved(`${baseline} has not been approved yet`);
  const approved = Buffer.from(stored, "base64");
  try {
    const { isWithin, summary, image } = await differenceOf(approved, taken, wanted.tolerance ?? 0);
    if (isWithin) return { verdict: "pass", baseline, attachments: observed };
    const attachments = [...observed, ...attach("expected", approved), ...attach("difference", image)];
    return { verdict: "fail", reason: `it does not look like ${baseline}: ${summary}`, baseline, attachments };
  } catch (error) {
    return unobserved(`${baseline} cannot be compared with: ${messageOf(error)}`);
  }
}

function attach(role: Attachment["role"], png: Buffer | undefined): Attachment[] {
  return png ? [{ role, media_type: "image/png", base64: png.toString("base64") }] : [];
}
