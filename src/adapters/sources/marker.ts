/** Ends a reply with an HTML comment that names its outbox item, so that a retry can find the post. */
export function withMarker(body: string, key: string): string {
  return `${body}\n\n<!-- hearsay:${key} -->`;
}

/**
 * Whether the last line is a marker, and given `key`, that key's. A quoted marker (`> <!-- …`) does not count.
 * Anyone can write one, so the caller has to check the author too.
 */
export function hasMarker(body: string | null | undefined, key?: string): boolean {
  const text = body?.trimEnd() ?? "";
  const found = /^<!-- hearsay:(\S+) -->$/.exec(text.slice(text.lastIndexOf("\n") + 1))?.[1];
  return key === undefined ? found !== undefined : found === key;
}
