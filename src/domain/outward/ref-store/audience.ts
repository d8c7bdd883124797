import type { Config } from "../../../core/config/config.ts";
import { type HearsayError, invalid } from "../../../core/errors.ts";
import type { Forge } from "../../../core/ports/forge.ts";
import { count } from "../../../core/text.ts";

// Anyone can fetch a public repository's ref, and keep it until the key leaks. So it holds only what is public anyway.

const ELSEWHERE = "keep the records in PostgreSQL, with HEARSAY_DATABASE_URL";
/** These never report that they are public, so only `visibility` in the config can. */
const NEVER_PUBLIC = ["slack", "feed", "command"];

export function notPublic({ repo }: Forge, what: string): HearsayError {
  return invalid(
    "not_public",
    `${repo} is a public repository, so its ref may hold only public sources, and ${what} is private or not known to be public.`,
    `None of it was saved. Leave it out, or ${ELSEWHERE}. If anyone may read it, give it the visibility \`public\`.`,
  );
}

/** Refuses the sources that need not be contacted to know. */
export function requirePublicSources(home: Forge, { sources }: Config): void {
  const at = sources.findIndex(({ kind, visibility }) =>
    visibility ? visibility !== "public" : NEVER_PUBLIC.includes(kind),
  );
  if (at >= 0) throw notPublic(home, `sources[${at}] (${sources[at]?.kind})`);
}

export function holdsNonPublic({ repo }: Forge, reports: number): HearsayError {
  return invalid(
    "not_public",
    `${repo} is a public repository, so its ref may hold only public sources, and the records have ${count(reports, "report")} from others.`,
    `Nothing was saved. Erase them with \`hearsay signal forget\`, or ${ELSEWHERE}; \`hearsay migrate\` moves them there.`,
  );
}
