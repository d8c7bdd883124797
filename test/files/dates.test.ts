import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { dateReader } from "../../src/adapters/files/dates.ts";
import { read } from "./read.ts";

const inTaipei = dateReader("Asia/Taipei", undefined);

describe("dates", () => {
  it.each([
    "2026-10-20T06:05:00Z",
    "2026-10-20T14:05:00.000000+08:00",
    "2026-10-20 01:05:00 -0500",
    "2026-10-20 06:05:00 UTC",
    "2026/10/20 14:05",
    "20261020T060500Z",
    "20.10.2026 14:05",
    "10/20/26 2:05 PM",
    "20/Oct/26 2:05 PM",
    "October 20th, 2026 at 2:05pm",
    "Tue, 20 Oct 2026 06:05:00 GMT",
    "Tue Oct 20 2026 14:05:00 GMT+0800 (Taipei Standard Time)",
    "2026年10月20日 下午2:05",
    "1792476300",
    "1792476300000",
    "46315.586806",
  ])("reads %s", (text) => {
    expect(inTaipei(text)).toBe("2026-10-20T06:05:00.000Z");
  });

  it.each(["yesterday", "2026-02-30", "2026-10-20 25:00", "7", "Oct 20", "2026-10-20 09:00 IST", "2026-0-1"])(
    "does not guess at %s",
    (text) => {
      expect(inTaipei(text)).toBeUndefined();
    },
  );

  it("reads back what any zone's clocks showed", () => {
    const zones = fc.constantFrom("America/New_York", "Europe/Berlin", "Australia/Lord_Howe", "Asia/Kathmandu");
    const property = fc.property(zones, fc.integer({ min: 1e9, max: 2e9 }), (timeZone, seconds) => {
      const wall = (instant: number | string) => new Date(instant).toLocaleString("sv-SE", { timeZone });
      expect(wall(dateReader(timeZone, undefined)(wall(seconds * 1000)) ?? "")).toBe(wall(seconds * 1000));
    });
    fc.assert(property, { seed: 6 });
  });

  it("settles the order from a later row, or from the flag", async () => {
    const firstDate = async (rest: string, dateOrder?: "mdy") =>
      (await read(`text,date\na,01/02/2024\n${rest}`, { dateOrder })).items[0]?.created_at;
    expect(await firstDate("b,25/02/2024")).toBe("2024-02-01T00:00:00.000Z");
    expect(await firstDate("b,02/25/2024")).toBe("2024-01-02T00:00:00.000Z");
    expect(await firstDate("", "mdy")).toBe("2024-01-02T00:00:00.000Z");
  });

  it.each(["", "b,25/02/2024\nc,02/25/2024"])("names the flag when the other rows are %j", async (rest) => {
    const { rejected } = await read(`text,date\na,01/02/2024\n${rest}`);
    expect(rejected).toEqual([expect.stringMatching(/^f:2: .*01\/02\/2024.*--date-order/)]);
  });
});
