import fc from "fast-check";
import { expect, test } from "vitest";
import { hasComeSince, type Schedule } from "../../src/core/time/schedule.ts";

const HALF_HOUR = 1_800_000;

/** When a process that looks every half hour would act. */
function timesDue(schedule: Schedule, from: string, days: number) {
  const due: string[] = [];
  for (let step = 1; step <= days * 48; step++) {
    const now = new Date(Date.parse(from) + step * HALF_HOUR).toISOString();
    if (hasComeSince(schedule, due.at(-1) ?? from, now)) due.push(now);
  }
  return due.map((instant) => instant.slice(5, 16));
}

test("a time that the clocks skip or repeat comes once", () => {
  const timeZone = "America/New_York";
  expect(timesDue({ timeZone, at: "02:30" }, "2027-03-13T12:00Z", 2)).toEqual(["03-14T07:00", "03-15T06:30"]);
  expect(timesDue({ timeZone, at: "01:30" }, "2027-11-06T12:00Z", 2)).toEqual(["11-07T05:30", "11-08T06:30"]);
});

test("the weekday is that of the project's time zone", () => {
  const schedule = { timeZone: "Asia/Taipei", at: "00:00", day: "monday" } as const;
  expect(timesDue(schedule, "2027-01-02T16:00Z", 2)).toEqual(["01-03T16:00"]);
});

test("it is due after any eight days of downtime, and then not again at once", () => {
  const zones = fc.constantFrom(
    "UTC",
    "Europe/Berlin",
    "Australia/Lord_Howe",
    "America/Santiago",
    "Pacific/Kiritimati",
  );
  const instants = fc.date({ min: new Date("2026-01-01"), max: new Date("2030-01-01"), noInvalidDate: true });
  const property = fc.property(zones, instants, (timeZone, last) => {
    const schedule = { timeZone, at: "00:30", day: "sunday" } as const;
    const now = new Date(last.getTime() + 8 * 48 * HALF_HOUR).toISOString();
    expect([hasComeSince(schedule, last.toISOString(), now), hasComeSince(schedule, now, now)]).toEqual([true, false]);
  });
  fc.assert(property, { seed: 17, numRuns: 30 });
});
