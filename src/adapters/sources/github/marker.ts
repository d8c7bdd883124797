const LAST_LINE = /\n<!-- hearsay:(\S+) -->$/;

export function withMarker(body: string, key: string): string {
  return `${body}\n\n<!-- hearsay:${encodeURIComponent(key)} -->`;
}

/** Whether it ends in a marker, or in that key's. A quoted one does not count. Anyone can write one: check the author. */
export function hasMarker(body: string | null | undefined, key?: string): boolean {
  const found = LAST_LINE.exec(body?.trimEnd() ?? "")?.[1];
  return key === undefined ? found !== undefined : found === encodeURIComponent(key);
}
