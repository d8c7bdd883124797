import type { Page } from "playwright-core";
import type { Step, Visit } from "../../../core/cases/browser.ts";
import { messageOf } from "../../../core/errors.ts";
import { within } from "../run/poll.ts";
import type { Evidence, Scene } from "../run/scene.ts";
import { expand } from "../run/variables.ts";
import { openPage } from "./launch.ts";
import { faultOf, PATIENCE_MS, shown, textsOf } from "./page.ts";

/** The evidence is the page where the steps end: its address on the first line, and then its text. */
export async function visit(scene: Scene, wanted: Visit, timeoutMs: number): Promise<Evidence> {
  const page = await openPage(scene, wanted).catch((error: unknown) => {
    scene.log(`[browser]\n${messageOf(error)}`);
    throw new Error(`${scene.chromium} did not start: ${faultOf(error)}`);
  });
  let status: number | undefined;
  page.on("response", (response) => {
    if (response.request().isNavigationRequest() && response.frame() === page.mainFrame()) status = response.status();
  });

  const end = performance.now() + (scene.definition.trigger.timeout ? timeoutMs : Math.min(timeoutMs, PATIENCE_MS));
  const remaining = (): number => Math.max(1, end - performance.now());
  // Playwright's own limits leave out some calls, such as a key press on a page that hangs.
  page.setDefaultTimeout(0);
  for (const [index, step] of [{ goto: wanted.url }, ...(wanted.steps ?? [])].entries()) {
    const done = take(scene, page, step).then(() => page.waitForLoadState());
    await within(remaining(), done).catch((error: unknown) => {
      throw new Error(`${index === 0 ? `opening ${wanted.url}` : `step ${index}, ${nameOf(step)}`}: ${faultOf(error)}`);
    });
  }
  const texts = await textsOf(page.locator("body"), PATIENCE_MS);
  return { text: [page.url(), ...texts].join("\n"), status, page };
}

async function take(scene: Scene, page: Page, step: Step): Promise<void> {
  const { goto, click, fill, select, press, wait_for } = step;
  if (goto) await page.goto(webAddress(expand(scene, goto), page.url()));
  if (click) await shown(page, click).click();
  if (fill) await shown(page, fill.selector).fill(expand(scene, fill.text));
  if (select) await shown(page, select.selector).selectOption(expand(scene, select.option));
  if (press) await page.keyboard.press(press);
  if (wait_for) await shown(page, wait_for).first().waitFor();
}

/** Without what is typed, which may be a password. */
function nameOf(step: Step): string {
  const [action, argument] = Object.entries(step)[0] ?? [];
  return `${action} ${typeof argument === "object" ? argument.selector : argument}`;
}

function webAddress(url: string, base: string): string {
  const address = URL.canParse(url, base) ? new URL(url, base) : undefined;
  if (address?.protocol === "http:" || address?.protocol === "https:") return address.href;
  throw new Error("it is not an http or https address");
}
