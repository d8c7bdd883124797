export function byScope<Item extends { source: string; source_scope: string }>(
  items: Iterable<Item>,
): Array<[Item, ...Item[]]> {
  const scopes = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = `${item.source}\0${item.source_scope}`;
    const scope = scopes.get(key);
    if (scope) scope.push(item);
    else scopes.set(key, [item]);
  }
  return [...scopes.values()];
}
