import { stripVTControlCharacters } from "node:util";
import type { Locator, Page } from "playwright-core";
import { messageOf } from "../../../core/errors.ts";
import { isTimeout, Timeout, withTimeout } from "../run/poll.ts";
import { type Evidence, MAX_EVIDENCE_BYTES } from "../run/running-case.ts";

/** The time limit for all the steps of a visit, or for one read of the page, unless the case sets its own. */
export const PAGE_TIMEOUT_MS = 30_000;

/** Reads the page that the trigger left open: one line for each match. */
export async function probePage({ page }: Evidence, selector: string, timeoutMs: number): Promise<Evidence> {
  if (!page) throw new Error("a page probe needs a browser trigger");
  const element = locateVisible(page, selector);
  const texts = await readTexts(element, Math.min(timeoutMs, PAGE_TIMEOUT_MS));
  if (texts.length === 0) throw new Error(`nothing visible matches ${selector}`);
  return { text: texts.join("\n"), element };
}

/** Matches only visible elements. A hidden element has text too, but a user would not see it. */
export function locateVisible(page: Page, selector: string): Locator {
  return page.locator(selector).filter({ visible: true });
}

interface TextElement {
  matches(selector: string): boolean;
  textContent: string | null;
  innerText?: string;
  value?: string;
}

export async function readTexts(locator: Locator, timeoutMs: number): Promise<string[]> {
  const reading = locator.evaluateAll((elements: TextElement[]) =>
    elements.map((each) =>
      // biome-ignore lint/performance/useDomNodeTextContent: only rendered text is evidence, and SVG has no innerText
      each.matches("input, textarea, select") ? (each.value ?? "") : (each.innerText ?? each.textContent ?? ""),
    ),
  );
  const texts = (await withTimeout(timeoutMs, reading).catch(rethrowBriefly)).map(String);
  if (texts.join("").length > MAX_EVIDENCE_BYTES) throw new Error("its text is larger than the limit of 16 MB");
  return texts;
}

/** Shortens Playwright's message, which starts with the name of its method and ends with a log of calls. */
export function describeBrowserError(error: unknown): string {
  if (isTimeout(error)) return "it ran out of time";
  const [first = ""] = stripVTControlCharacters(messageOf(error)).split("\n");
  return first.replace(/^\w+\.\w+: (Error: )?/, "").replace(/:$/, "");
}

function rethrowBriefly(error: unknown): never {
  throw new (isTimeout(error) ? Timeout : Error)(describeBrowserError(error));
}
