import axe from "axe-core";
import { type Browser, chromium, type Page } from "playwright-core";
import { expect, type TestContext } from "vitest";
import { afterThisFile } from "./clean-up.ts";
import { onPath } from "./counterparts.ts";
import type { Served } from "./server.ts";

const FLAGS = [
  "--disable-gpu",
  "--disable-background-networking",
  "--disable-component-update",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
/** Chromium logs every 4xx answer as an error, though a page may expect and show it. */
const REFUSED = /^Failed to load resource: the server responded with a status of 4\d\d/;

let browser: Promise<Browser> | undefined;

function launchBrowser(executablePath: string) {
  afterThisFile(async () => {
    await (await browser)?.close();
    browser = undefined;
  });
  return chromium.launch({ executablePath, args: FLAGS });
}

interface View {
  width?: number;
  dark?: boolean;
  /** The page to open first. */
  path?: string;
  /** The default is a new owner's token. Null opens the page signed out. */
  token?: string | null;
}

/** A signed-in page. The test fails on a console error, a breach of the security policy or a request to elsewhere. */
export async function openDashboard(context: TestContext, served: Served, view: View = {}) {
  const { width = 1440, dark = false, path = "/", token = await served.token("owner") } = view;
  const executablePath = onPath(context, "chromium");
  browser ??= launchBrowser(executablePath);
  const localStorage = token ? [{ name: "hearsay.token", value: token }] : [];
  const profile = await (await browser).newContext({
    baseURL: served.url,
    viewport: { width, height: 900 },
    colorScheme: dark ? "dark" : "light",
    reducedMotion: "reduce",
    storageState: { cookies: [], origins: [{ origin: served.url, localStorage }] },
  });
  const faults: string[] = [];
  profile.on("weberror", (error) => faults.push(error.error().message));
  profile.on("console", (message) => {
    const isExpected = REFUSED.test(message.text()) && message.location().url.startsWith(`${served.url}/api/`);
    // The server may have stopped first, which cuts the stream of events.
    if (message.type() === "error" && !isExpected && !served.child.killed) faults.push(message.text());
  });
  profile.on("request", (request) => {
    if (!/^(data|blob):/.test(request.url()) && new URL(request.url()).origin !== served.url)
      faults.push(`a request to ${request.url()}`);
  });
  context.onTestFinished(async () => {
    await profile.close();
    expect(faults).toEqual([]);
  });
  const page = await profile.newPage();
  await page.goto(path);
  return page;
}

export async function expectAccessible(page: Page) {
  // The page's content security policy would refuse a script tag.
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  expect(found).toEqual([]);
}
