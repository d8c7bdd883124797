import { expect, test } from "vitest";
import type { Files } from "../support/repository.ts";
import { player, proven, type Scenario, summary, tests } from "./playlist.ts";

export type Row = [name: string, expected: string, patch: Files, scenario?: Scenario];

export function expectVerdicts(rows: Row[]) {
  test.concurrent.for(rows)("%s: %s", async ([, expected, patch, scenario]) => {
    const { proof } = await proven(patch, scenario);
    expect(summary(proof), JSON.stringify(proof.reasons)).toBe(expected);
  });
}

export const oldFile = (...lines: string[]) => ({ "test/player.test.js": tests(...lines) });
export const source = (parts) => ({ "lib/player.js": player(parts) });
export const UNKNOWN_RUNNER = { "package.json": "{}", "test/player.test.js": "" };
