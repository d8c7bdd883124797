const DAY_MS = 86_400_000;
/** A pointer in Go, and an object without a `toString` on the JVM. */
const ADDRESS = /(?<![\da-z])0x[\da-f]{10,12}(?![\da-f])|(?<=[\w;]@|Lambda[$\d]{0,9}\/0x)[\da-f]{5,16}\b(?!\.\w)/g;
const TIME = /(\d{4}-\d\d-\d\d)[T _]\d\d:\d\d(?::\d\d(?:\.\d+)?)?/g;
const GO_CLOCK = /m=[+-]\d+\.\d+/g;

/**
 * A test's name without the parts that differ in every run: addresses, the current time and the checkout's folder.
 * Such names come from tables of cases that are printed with their values.
 */
export function steadyName(name: string, root: string, now: Date): string {
  const isNow = (day: string): boolean => Math.abs(Date.parse(day) - now.getTime()) < 2 * DAY_MS;
  return name
    .replaceAll(root, ".")
    .replaceAll(ADDRESS, "(address)")
    .replaceAll(GO_CLOCK, "m=(now)")
    .replaceAll(TIME, (time, day: string) => (isNow(day) ? "(now)" : time));
}
