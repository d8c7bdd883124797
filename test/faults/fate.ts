import { createHash } from "node:crypto";
import { type Outage, POST_FAULTS, READ_FAULTS } from "./outages.ts";
import type { Boundary } from "./protocol.ts";

type Upset = "kill" | "freeze" | "clock jump" | "database restart";

/** Every choice that a simulation makes. */
export interface Fate {
  deal(boundary: Boundary): Outage | Upset | undefined;
  chance(odds: number): boolean;
  pick<T>(all: readonly T[]): T;
}

/** A boundary can go wrong only this often, so the faults end, and reach every stage on the way. */
const MOST_CHANCES = 3;

/** Nothing freezes at `commit`, where the database makes the others wait. */
const UPSETS: Partial<Record<Boundary["at"], Upset[]>> = {
  begin: ["kill", "freeze", "clock jump", "database restart"],
  open: ["freeze", "freeze", "clock jump", "database restart"],
  commit: ["kill", "database restart"],
  stored: ["kill", "freeze", "clock jump"],
  answer: ["kill", "freeze"],
  sleep: ["freeze"],
};

/** Between the last check of the lease and the post, a freeze is beyond any safeguard; docs/operating.md says so. */
const isLastMoment = ({ name }: Boundary) => name.startsWith("deliver stored #");

export function seeded(seed: number, hasServer: boolean): Fate {
  const chances = new Map<string, number>();
  let throws = 0;
  const roll = () => createHash("sha256").update(`${seed}:${throws++}`).digest().readUInt32BE() / 2 ** 32;
  const chance = (odds: number) => roll() < odds;
  const pick = <T>(all: readonly T[]) => all[Math.floor(roll() * all.length)];

  function deal(boundary: Boundary) {
    const { at, step, name } = boundary;
    chances.set(name, (chances.get(name) ?? 0) + 1);
    if (chances.get(name) > MOST_CHANCES) return undefined;
    if (at === "request" && name.includes("POST")) return chance(0.7) ? pick(POST_FAULTS) : undefined;
    if (at === "request") return chance(0.25) ? pick(READ_FAULTS) : undefined;
    const upsets = (UPSETS[at] ?? []).filter((upset) =>
      upset === "freeze" ? !isLastMoment(boundary) : hasServer || upset !== "database restart",
    );
    return chance(step === "deliver" ? 0.08 : 0.04) ? pick(upsets) : undefined;
  }
  return { deal, chance, pick };
}

/** Deals these faults in order, each at the next boundary of that name, and takes them off the list. */
export function scripted(faults: Array<[fault: Outage | Upset, boundary: string]>): Fate {
  return {
    deal: ({ name }) => (faults[0]?.[1] === name ? faults.shift()[0] : undefined),
    chance: () => false,
    pick: (all) => all[0],
  };
}
