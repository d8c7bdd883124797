import { stripVTControlCharacters } from "node:util";
import type { Locator, Page } from "playwright-core";
import { messageOf } from "../../../core/errors.ts";
import { within } from "../run/poll.ts";
import { type Evidence, MOST_EVIDENCE_BYTES } from "../run/scene.ts";

/** For the steps of a visit together, or for one look at the page, unless the case sets a limit. */
export const PATIENCE_MS = 30_000;

/** Reads the page that the trigger left open: one line for each match. */
export async function probePage({ page }: Evidence, selector: string, timeoutMs: number): Promise<Evidence> {
  if (!page) throw new Error("a page probe needs a browser trigger");
  const element = shown(page, selector);
  const texts = await textsOf(element, Math.min(timeoutMs, PATIENCE_MS));
  if (texts.length === 0) throw new Error(`nothing visible matches ${selector}`);
  return { text: texts.join("\n"), element };
}

/** A hidden element still has text, but nobody has seen it. */
export function shown(page: Page, selector: string): Locator {
  return page.locator(selector).filter({ visible: true });
}

interface TextElement {
  matches(selector: string): boolean;
  textContent: string | null;
  innerText?: string;
  value?: string;
}

export async function textsOf(locator: Locator, timeoutMs: number): Promise<string[]> {
  const reading = locator.evaluateAll((elements: TextElement[]) =>
    elements.map((each) =>
      // biome-ignore lint/performance/useDomNodeTextContent: only rendered text is evidence, and SVG has no innerText
      each.matches("input, textarea, select") ? (each.value ?? "") : (each.innerText ?? each.textContent ?? ""),
    ),
  );
  const texts = (await within(timeoutMs, reading).catch(rethrowBriefly)).map(String);
  if (texts.join("").length > MOST_EVIDENCE_BYTES) throw new Error("its text is larger than the limit of 16 MB");
  return texts;
}

/** Playwright's messages begin with its own method, and go on with a log of calls. */
export function faultOf(error: unknown): string {
  if (error instanceof Error && error.name === "TimeoutError") return "it ran out of time";
  const [first = ""] = stripVTControlCharacters(messageOf(error)).split("\n");
  return first.replace(/^\w+\.\w+: (Error: )?/, "").replace(/:$/, "");
}

function rethrowBriefly(error: unknown): never {
  throw new Error(faultOf(error));
}
