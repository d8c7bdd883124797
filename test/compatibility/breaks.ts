import { alternatives, asSchema, propertiesOf, type Schema, valuesOf } from "./schema.ts";

const FLOORS = ["minimum", "exclusiveMinimum", "minLength", "minItems"] as const;
const CEILINGS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"] as const;

function narrowings(old: Schema, now: Schema): string[] {
  const allowed = valuesOf(now);
  const lost = allowed && (valuesOf(old)?.filter((value) => !allowed.includes(value)) ?? ["any value"]);
  return [
    ...(lost ?? []).map((value) => `no longer takes ${value}`),
    ...FLOORS.filter((key) => Number(now[key] ?? -Infinity) > Number(old[key] ?? -Infinity)).map(
      (key) => `${key} rose`,
    ),
    ...CEILINGS.filter((key) => Number(now[key] ?? Infinity) < Number(old[key] ?? Infinity)).map(
      (key) => `${key} fell`,
    ),
    ...(["pattern", "format"] as const)
      .filter((key) => now[key] && now[key] !== old[key])
      .map((key) => `has another ${key}`),
    ...(old.additionalProperties !== false && now.additionalProperties === false ? ["refuses other keys"] : []),
  ];
}

function plainBreaks(old: Schema, now: Schema, path: string): string[] {
  if (now.type && now.type !== old.type && !(old.type === "integer" && now.type === "number"))
    return [`${path}: no longer takes ${old.type ?? "any type"}`];
  const required = (now.required ?? []).filter((key) => !old.required?.includes(key));
  const inner = (["items", "additionalProperties", "propertyNames"] as const).filter(
    (key) => old[key] !== false && now[key],
  );
  return [
    ...narrowings(old, now).map((fault) => `${path}: ${fault}`),
    ...required.map((key) => `${path}.${key}: is now required`),
    ...Object.entries(propertiesOf(old)).flatMap(([key, child]) => {
      const successor = propertiesOf(now)[key];
      return successor ? inputBreaks(child, successor, `${path}.${key}`) : `${path}.${key}: is gone`;
    }),
    ...inner.flatMap((key) => inputBreaks(asSchema(old[key]), asSchema(now[key]), `${path}[]`)),
  ];
}

/** What `old` took and `now` refuses. Each old alternative needs one new one that takes all that it did. */
export function inputBreaks(old: Schema, now: Schema, path: string): string[] {
  return alternatives(old).flatMap((before) => {
    const tries = alternatives(now).map((after) => plainBreaks(before, after, path));
    return tries.toSorted((a, b) => a.length - b.length)[0] ?? `${path}: is gone`;
  });
}

/** By path, such as `.history[].actor`: the types that were seen there. */
export type Keys = Record<string, string[]>;

export function keysOf(value: unknown, path = "", keys: Keys = {}): Keys {
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  keys[path] = [...new Set([...(keys[path] ?? []), type])].sort();
  if (Array.isArray(value)) for (const item of value) keysOf(item, `${path}[]`, keys);
  else if (type === "object")
    for (const [key, child] of Object.entries(value as object)) keysOf(child, `${path}.${key}`, keys);
  return keys;
}

/** What a reader of `old` would miss or trip over in `now`. */
export function outputBreaks(old: Keys, now: Keys, name: string): string[] {
  return Object.entries(old).flatMap(([path, types]) => {
    const seen = now[path];
    if (!seen) return `${name} ${path}: is gone`;
    const unexpected = types.join() === "null" ? [] : seen.filter((type) => !types.includes(type));
    return unexpected.map((type) => `${name} ${path}: is now ${type}`);
  });
}
