import { ID, segmentsOf } from "../../../adapters/traffic/paths.ts";

/** What follows one of these is a person's name or a secret, however much it reads like a word. */
const PRIVATE_PARENT =
  /^(?:u|~|(?:user|username|account|customer|member|profile|author|patient|employee|student|contact|owner|org|organi[sz]ation|tenant|team|repo|token|key|session|invite|invitation|share|hook|webhook|tag)s?|people|reset|verify|confirm|activate|unsubscribe|search|(?:reset|forgot)[-_]password|password[-_]reset)$/i;
const COLLECTION = /^(?!(?:settings|docs|status|analytics|stats|metrics|tools|actions|ops)$).{2,}s$/i;
const ACTION =
  /^(?:me|self|current|new|edit|create|update|delete|add|remove|list|all|search|count|export|import|bulk|batch|log_?in|log_?out|sign[-_]?(?:in|up|out)|register|settings|profile|password|reset|verify|refresh|status|stats|summary|latest|upload|download|cancel|v\d+)(?:\.\w+)?$/i;
/** This many different words in one place are names, not routes. */
const CROWD = { inCollection: 4, anywhere: 50 };

const ASSET = /\.(?:[cm]?js|css|map|png|jpe?g|gif|svg|ico|webp|avif|woff2?|[ot]tf|eot|mp[34]|webm|wasm|webmanifest)$/i;
const ASSET_PLACE =
  /^\/(?:static|assets|_next\/(?:static|image)|_nuxt|node_modules)(?:\/|$)|^\/(?:robots\.txt|sitemap\.xml|manifest\.json)$/;

export function isAsset(method: string, path: string): boolean {
  return method === "GET" && (ASSET.test(path) || ASSET_PLACE.test(path));
}

/** The template of each path. It folds the ids that only their place or their number gives away, such as slugs. */
export function templatesOf(paths: readonly string[]): Map<string, string> {
  const rows = [...new Set(paths)].map((path) => ({ path, segments: segmentsOf(path) }));
  for (let depth = 0, left = rows; left.length > 0; depth++) {
    left = left.filter(({ segments }) => segments.length > depth);
    const families = new Map<string, string[][]>();
    for (const { segments } of left) {
      const parent = segments.slice(0, depth).join("/");
      if (!families.has(parent)) families.set(parent, []);
      families.get(parent)?.push(segments);
    }
    for (const family of families.values()) foldNames(family, depth);
  }
  return new Map(rows.map(({ path, segments }) => [path, `/${segments.join("/")}`]));
}

function foldNames(family: readonly string[][], depth: number): void {
  const parent = family[0]?.[depth - 1] ?? "";
  const isName = (segment = ""): boolean => !segment.includes(ID) && !ACTION.test(segment);
  const named = family.filter((segments) => isName(segments[depth]));
  const different = new Set(named.map((segments) => segments[depth])).size;
  const crowd = PRIVATE_PARENT.test(parent) ? 1 : COLLECTION.test(parent) ? CROWD.inCollection : CROWD.anywhere;
  if (different < crowd) return;
  // Among a crowd of names, a word with several routes under it is a route itself.
  const routesUnder = new Map<string | undefined, number>();
  for (const segments of named) routesUnder.set(segments[depth], (routesUnder.get(segments[depth]) ?? 0) + 1);
  for (const segments of named) {
    const word = segments[depth] ?? "";
    const isRoute =
      crowd === CROWD.anywhere && (COLLECTION.test(word) || word === "api") && (routesUnder.get(word) ?? 0) > 1;
    if (!isRoute) segments[depth] = ID;
  }
}
