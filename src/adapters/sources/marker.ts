/** Ends a post with an HTML comment that names it, so that a retry can find the post. */
export function withMarker(body: string, key: string): string {
  return `${body}\n\n<!-- hearsay:${spell(key)} -->`;
}

/**
 * Whether the last line is a marker, and given `key`, that key's. A quoted marker (`> <!-- …`) does not count.
 * Anyone can write one, so the caller has to check the author too.
 */
export function hasMarker(body: string | null | undefined, key?: string): boolean {
  const text = body?.trimEnd() ?? "";
  const found = /^<!-- hearsay:(\S+) -->$/.exec(text.slice(text.lastIndexOf("\n") + 1))?.[1];
  return key === undefined ? found !== undefined : found === spell(key);
}

function spell(key: string): string {
  return key.replace(/[\s>]/g, encodeURIComponent);
}
