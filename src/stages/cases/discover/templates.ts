import { ID, splitPath } from "../../../adapters/traffic/paths.ts";
import { groupBy } from "../../../core/lists.ts";

/** What follows one of these is a person's name or a secret, however much it reads like a word. */
const PRIVATE_PARENT =
  /^(?:u|~|(?:user|username|account|customer|member|profile|author|patient|employee|student|contact|owner|org|organi[sz]ation|tenant|team|repo|token|key|session|invite|invitation|share|hook|webhook|tag)s?|people|reset|verify|confirm|activate|unsubscribe|search|(?:reset|forgot)[-_]password|password[-_]reset)$/i;
const COLLECTION = /^(?!(?:settings|docs|status|analytics|stats|metrics|tools|actions|ops)$).{2,}s$/i;
const ACTION =
  /^(?:me|self|current|new|edit|create|update|delete|add|remove|list|all|search|count|export|import|bulk|batch|log_?in|log_?out|sign[-_]?(?:in|up|out)|register|settings|profile|password|reset|verify|refresh|status|stats|summary|latest|upload|download|cancel|v\d+)(?:\.\w+)?$/i;
/** Four different words after a plural (`/posts/…`), or 50 after anything else, are taken for ids and not routes. */
const MIN_DIFFERENT = { inCollection: 4, anywhere: 50 };

const ASSET = /\.(?:[cm]?js|css|map|png|jpe?g|gif|svg|ico|webp|avif|woff2?|[ot]tf|eot|mp[34]|webm|wasm|webmanifest)$/i;
const ASSET_PLACE =
  /^\/(?:static|assets|_next\/(?:static|image)|_nuxt|node_modules)(?:\/|$)|^\/(?:robots\.txt|sitemap\.xml|manifest\.json)$/;

export function isAsset(method: string, path: string): boolean {
  return method === "GET" && (ASSET.test(path) || ASSET_PLACE.test(path));
}

/**
 * The template of each path. Ids that look like words are found by their place or number: `/users/ann` is
 * `/users/{id}`.
 */
export function inferTemplates(paths: readonly string[]): Map<string, string> {
  const rows = [...new Set(paths)].map((path) => ({ path, segments: splitPath(path) }));
  for (let depth = 0, left = rows.map(({ segments }) => segments); left.length > 0; depth++) {
    left = left.filter((segments) => segments.length > depth);
    const byParent = groupBy(left, (segments) => segments.slice(0, depth).join("/"));
    for (const siblings of byParent.values()) replaceWordIds(siblings, depth);
  }
  return new Map(rows.map(({ path, segments }) => [path, `/${segments.join("/")}`]));
}

function replaceWordIds(siblings: readonly string[][], depth: number): void {
  const parent = siblings[0]?.[depth - 1] ?? "";
  const isName = (segment = ""): boolean => !segment.includes(ID) && !ACTION.test(segment);
  const byWord = groupBy(siblings, (segments) => (isName(segments[depth]) ? segments[depth] : null));
  const usualMin = COLLECTION.test(parent) ? MIN_DIFFERENT.inCollection : MIN_DIFFERENT.anywhere;
  const minDifferent = PRIVATE_PARENT.test(parent) ? 1 : usualMin;
  if (byWord.size < minDifferent) return;
  for (const [word = "", paths] of byWord) {
    // Even among 50 words, `api` or a plural with several paths under it is a route.
    const isRoute = (COLLECTION.test(word) || word === "api") && paths.length > 1;
    if (!isRoute || minDifferent !== MIN_DIFFERENT.anywhere) for (const segments of paths) segments[depth] = ID;
  }
}
