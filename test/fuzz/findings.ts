import type { Input } from "./mutate.ts";

/** As the fuzzer prints them. To keep a quadratic one, lengthen it until it would be a hang. */
export const FINDINGS: ReadonlyArray<readonly [target: string, input: Input]> = [
  ["xlsx", ['<row r="1e8"><c r="A1e8"><v>1</v></c></row>']],
  ["xlsx", ['<row r="1"><c r="zzzzzz1"><v>1</v></c></row>']],
  ["html", ["&#", "0", 400, "33;"]],
  ["html", ['<a href="&#x', "0", 400, '21">a</a>']],
  ["stack traces", ["panic: no\n", "a.", 500_000]],
  ["terms", ["panic: no\n", "a.", 500_000]],
  ["config", ["a:\n  - b", ": a", 10_000, "\nc: 1\n"]],
  ["case file", ["a:\n  - b", ": a", 10_000, "\nc: 1\n"]],
  ["lesson file", ["a:\n  - b", ": a", 10_000, "\nc: 1\n"]],
  ["openapi", ["openapi: 3.0.0\na:\n  - b", ": a", 10_000, "\nc: 1\n"]],
];
