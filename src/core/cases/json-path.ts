const STEP = /\.([^.[\]\s*]+)|\[(-?\d+)\]|\["([^"]*)"\]|\['([^']*)'\]/gy;

/** The keys and positions in a path such as `$.jobs[0]["file name"]`, or undefined when it is not one. */
export function parseJsonPath(path: string): Array<string | number> | undefined {
  if (!path.startsWith("$")) return undefined;
  const steps = [...path.slice(1).matchAll(STEP)];
  if (steps.map(([text]) => text).join("") !== path.slice(1)) return undefined;
  return steps.map(([, name, index, double, single]) => name ?? double ?? single ?? Number(index));
}

/** Tells a JSON path from a regular expression, in which nothing could follow a leading `$`. */
export function isJsonPath(text: string): boolean {
  return text.startsWith("$");
}

/** Undefined when nothing is there. */
export function valueAt(document: unknown, path: string): unknown {
  let value = document;
  for (const step of parseJsonPath(path) ?? []) {
    if (typeof value !== "object" || value === null) return undefined;
    if (Array.isArray(value) && typeof step === "number") value = value.at(step);
    else value = Object.getOwnPropertyDescriptor(value, step)?.value;
  }
  return value;
}
