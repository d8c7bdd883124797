import type { Page } from "playwright-core";
import type { Visit } from "../../../core/cases/browser.ts";
import { withoutDatabase } from "../../../system/environment.ts";
import { withTimeout } from "../run/poll.ts";
import type { RunningCase } from "../run/running-case.ts";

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

/** A blank page in a new, empty profile. The browser is closed when the case is over. */
export async function openPage(running: RunningCase, { viewport = VIEWPORT }: Visit): Promise<Page> {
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
