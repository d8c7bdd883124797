import { ID, maskSegment, splitPath } from "../../../adapters/traffic/paths.ts";
import { append } from "../../../core/lists.ts";

const PARAMETER = /\{[^{}]*\}/g;

/** `/orders/{orderId}` and `/orders/{no}` are one route. */
export function withPlainIds(path: string): string {
  return `/${splitPath(path).join("/").replace(PARAMETER, ID)}`;
}

/** Finds a path's template, such as `/orders/{id}`. As in OpenAPI, a fixed segment wins over a parameter. */
export class Routes<Value> {
  readonly #byShape = new Map<string, Array<{ segments: string[]; value: Value }>>();

  add(method: string, template: string, value: Value): void {
    const segments = splitPath(withPlainIds(template));
    append(this.#byShape, `${method} ${segments.length}`, { segments, value });
  }

  find(method: string, path: string): Value | undefined {
    const segments = splitPath(path);
    let best: { value: Value; closeness: string } | undefined;
    for (const route of this.#byShape.get(`${method} ${segments.length}`) ?? []) {
      if (!route.segments.every((part, index) => matchQuality(part, segments[index] ?? "") > 0)) continue;
      const closeness = route.segments.map((part, index) => matchQuality(part, segments[index] ?? "")).join("");
      if (!best || closeness > best.closeness) best = { value: route.value, closeness };
    }
    return best?.value;
  }
}

/** How well a segment of a template matches one of a path: from 0, not at all, to 4, exactly. */
function matchQuality(part: string, segment: string): number {
  if (part === segment) return 4;
  if (part === ID) return 2;
  if (part.includes(ID)) {
    const [start, end] = [part.slice(0, part.indexOf(ID)), part.slice(part.lastIndexOf(ID) + ID.length)];
    if (segment.startsWith(start) && segment.endsWith(end)) return 3;
    return segment === ID && start !== "" ? 1 : 0;
  }
  // In traffic, a fixed segment such as `2024-01` was taken for an id and replaced.
  return segment.includes(ID) && maskSegment(part) === segment ? 1 : 0;
}
