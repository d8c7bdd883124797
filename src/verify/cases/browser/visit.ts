import type { Page } from "playwright-core";
import type { Step, Visit } from "../../../core/cases/browser.ts";
import { messageOf } from "../../../core/errors.ts";
import { withoutDatabase } from "../../../system/environment.ts";
import { withTimeout } from "../run/poll.ts";
import type { Evidence, RunningCase } from "../run/running-case.ts";
import { expandVariables } from "../run/variables.ts";
import { describeBrowserError, locateVisible, PAGE_TIMEOUT_MS, readTexts } from "./page.ts";

const FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  // Components that are fetched on demand ignore the flag above.
  "--component-updater=url-source=about:blank",
  "--disable-domain-reliability",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
  "--no-pings",
  // Text is then drawn alike whatever the desktop's font settings are.
  "--disable-lcd-text",
  "--font-render-hinting=none",
];
/** Even with no sandbox, neither the browser nor a page that shows fixtures has a reason to leave the machine. */
const LOOPBACK_ONLY = [
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1, EXCLUDE ::1",
];
const VIEWPORT = { width: 1280, height: 720 };
const LAUNCH_MS = 45_000;
const CLOSE_MS = 10_000;

/** The evidence is the page where the steps end: its address on the first line, and then its text. */
export async function visit(running: RunningCase, wanted: Visit, timeoutMs: number): Promise<Evidence> {
  const page = await openPage(running, wanted).catch((error: unknown) => {
    running.log(`[browser]\n${messageOf(error)}`);
    throw new Error(`${running.chromium} did not start: ${describeBrowserError(error)}`);
  });
  let status: number | undefined;
  page.on("response", (response) => {
    if (response.request().isNavigationRequest() && response.frame() === page.mainFrame()) status = response.status();
  });

  const end =
    performance.now() + (running.definition.trigger.timeout ? timeoutMs : Math.min(timeoutMs, PAGE_TIMEOUT_MS));
  const remaining = (): number => Math.max(1, end - performance.now());
  // Playwright's own limits leave out some calls, such as a key press on a page that hangs.
  page.setDefaultTimeout(0);
  for (const [index, step] of [{ goto: wanted.url }, ...(wanted.steps ?? [])].entries()) {
    const done = performStep(running, page, step).then(() => page.waitForLoadState());
    await withTimeout(remaining(), done).catch((error: unknown) => {
      throw new Error(
        `${index === 0 ? `opening ${wanted.url}` : `step ${index}, ${describeStep(step)}`}: ${describeBrowserError(error)}`,
      );
    });
  }
  const texts = await readTexts(page.locator("body"), PAGE_TIMEOUT_MS);
  return { text: [page.url(), ...texts].join("\n"), status, page };
}

async function performStep(running: RunningCase, page: Page, step: Step): Promise<void> {
  const { goto, click, fill, select, press, wait_for } = step;
  if (goto) await page.goto(resolveHttpUrl(expandVariables(running, goto), page.url()));
  if (click) await locateVisible(page, click).click();
  if (fill) await locateVisible(page, fill.selector).fill(expandVariables(running, fill.text));
  if (select) await locateVisible(page, select.selector).selectOption(expandVariables(running, select.option));
  if (press) await page.keyboard.press(press);
  if (wait_for) await locateVisible(page, wait_for).first().waitFor();
}

/** Names a step for an error message. The text that it types is left out, since that may be a password. */
function describeStep(step: Step): string {
  const [action, argument] = Object.entries(step)[0] ?? [];
  return `${action} ${typeof argument === "object" ? argument.selector : argument}`;
}

function resolveHttpUrl(url: string, base: string): string {
  const address = URL.canParse(url, base) ? new URL(url, base) : undefined;
  if (address?.protocol === "http:" || address?.protocol === "https:") return address.href;
  throw new Error("it is not an http or https address");
}

/** A blank page in a new, empty profile. The browser is closed when the case is over. */
async function openPage(running: RunningCase, { viewport = VIEWPORT }: Visit): Promise<Page> {
  const { timezone = "UTC", locale = "C", constraints } = running.definition;
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({
    executablePath: running.chromium,
    args: constraints.data === "fixtures" ? [...FLAGS, ...LOOPBACK_ONLY] : FLAGS,
    env: withoutDatabase(),
    timeout: LAUNCH_MS,
  });
  running.defer(() => withTimeout(CLOSE_MS, browser.close()));
  const page = await browser.newPage({
    viewport,
    timezoneId: timezone,
    locale: languageTag(locale),
    reducedMotion: "reduce",
  });
  page.on("dialog", (dialog) => dialog.accept().catch(() => {}));
  page.on("pageerror", ({ message }) => running.log(`[page] ${message}`));
  return page;
}

function languageTag(locale: string): string {
  const [name = ""] = locale.split(".");
  return name === "C" || name === "POSIX" ? "en-US" : name.replace("_", "-");
}
