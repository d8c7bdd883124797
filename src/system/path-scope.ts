import picomatch from "picomatch";

/** Whether `path` matches one of the globs, or lies in a folder that does. */
export function matchesGlobs(patterns: readonly string[], path: string): boolean {
  return globMatcher(patterns)(path);
}

export function globMatcher(patterns: readonly string[]): (path: string) => boolean {
  const globs = patterns.flatMap((pattern) => (pattern === "." ? ["**"] : [pattern, `${pattern}/**`]));
  const matches = picomatch(globs, { dot: true, nonegate: true });
  return (path) => matches(path);
}
