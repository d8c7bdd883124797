import fc from "fast-check";
import { expect, test } from "vitest";
import { dateIn, startOfDay } from "../../src/core/time/calendar.ts";

test("a day starts at the first instant that has its date, in any time zone", () => {
  const zones = fc.constantFrom("UTC", "America/Santiago", "Asia/Kathmandu", "Australia/Lord_Howe", "Europe/Berlin");
  const instants = fc.date({ min: new Date("2026-01-01"), max: new Date("2028-01-01"), noInvalidDate: true });
  const changesOfClock = [
    ["Europe/Berlin", new Date("2026-10-25T22:59:59Z")],
    ["America/Santiago", new Date("2026-09-06T12:00:00Z")],
  ];
  fc.assert(
    fc.property(zones, instants, (zone, instant) => {
      const start = startOfDay(zone, instant);
      expect(dateIn(zone, start)).toBe(dateIn(zone, instant));
      expect(dateIn(zone, new Date(start.getTime() - 1)) < dateIn(zone, instant)).toBe(true);
    }),
    { seed: 1, numRuns: 50, examples: changesOfClock },
  );
});
