import { METHODS, type Use } from "../../../adapters/traffic/findings.ts";
import { toHttpUse } from "../../../adapters/traffic/paths.ts";

const REQUEST = new RegExp(`\\b(${METHODS.join("|")})[ \`'"]{1,4}((?:/|https?://)[^\\s\`'"<>,)]{0,500})`, "g");

/** The requests that a text spells out, as in "`POST /orders` answers 500". */
export function findMentionedRequests(text: string): Use[] {
  return [...text.matchAll(REQUEST)].flatMap(
    ([, method = "", target = ""]) => toHttpUse(method, target.replace(/[.:;!]$/, ""), undefined, false) ?? [],
  );
}
