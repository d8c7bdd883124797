// The token is in localStorage, since a cookie would be sent to every port of the host, and by other sites' forms.
const KEY = "hearsay.token";
const listeners = new Set<() => void>();

export function currentToken(): string | null {
  return localStorage.getItem(KEY);
}

export function setToken(token: string | null): void {
  if (token === null) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, token);
  for (const listener of listeners) listener();
}

export function onTokenChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
