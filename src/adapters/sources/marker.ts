/** Ends a post with an HTML comment that names it, so that a retry can find the post. */
export function withMarker(body: string, key: string): string {
  return `${body}\n\n<!-- hearsay:${spell(key)} -->`;
}

/**
 * The key in the marker that is the last line. A quoted marker (`> <!-- …`) does not count. Anyone can write one, so
 * the caller has to check the author too.
 */
export function markerOf(body: string | null | undefined): string | undefined {
  const text = body?.trimEnd() ?? "";
  return /^<!-- hearsay:(\S+) -->$/.exec(text.slice(text.lastIndexOf("\n") + 1))?.[1];
}

/** Whether it ends in a marker, and given `key`, in that key's. */
export function hasMarker(body: string | null | undefined, key?: string): boolean {
  return key === undefined ? markerOf(body) !== undefined : markerOf(body) === spell(key);
}

function spell(key: string): string {
  return key.replace(/[\s>]/g, encodeURIComponent);
}
