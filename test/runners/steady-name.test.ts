import { expect, test } from "vitest";
import { steadyName } from "../../src/verify/runners/steady-name.ts";

test.for([
  ["TestParse/&{0xc000012345_7}", "TestParse/&{(address)_7}"],
  ["[1] shop.Cart@1b6d3586, [I@7a81197d", "[1] shop.Cart@(address), [I@(address)"],
  ["TestAt/2030-05-01_23:59:01.123_+0000_UTC_m=+0.0012", "TestAt/(now)_+0000_UTC_m=(now)"],
  ["TestOpen//checkout/testdata/a", "TestOpen/./testdata/a"],
  ["TestAt/2006-01-02T15:04:05Z", undefined],
  ["TestHex/0xffffffff,me@facade.example", undefined],
])("%s", ([name = "", expected = name]) => {
  expect(steadyName(name, "/checkout", new Date("2030-05-02T01:00Z"))).toBe(expected);
});
