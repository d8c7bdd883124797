import { createHash } from "node:crypto";
import { type Outage, POST_FAULTS, READ_FAULTS } from "./outages.ts";
import type { Boundary } from "./protocol.ts";
import { UPHEAVALS, type Upheaval } from "./upheavals.ts";

type Upset = "kill" | "freeze" | "clock jump" | "database restart";

/** Every choice that a simulation makes. */
export interface Fate {
  deal(boundary: Boundary): Outage | Upset | undefined;
  /** What a person does while the worker stands at this boundary. */
  dealUpheaval(boundary: Boundary): Upheaval | undefined;
  chance(odds: number): boolean;
  pick<T>(all: readonly T[]): T;
}

/** A boundary can go wrong only this often, so the faults end, and reach every stage on the way. */
const MOST_CHANCES = 3;
const MOST_UPHEAVALS = 5;
/** The odds at each boundary of a step. Most fall between the draft and the post. */
const UPHEAVAL_ODDS = { merge: 0.02, release: 0.05, verify: 0.05, notify: 0.12, deliver: 0.2 };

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

  let upheavals = 0;
  function dealUpheaval({ step }: Boundary) {
    if (upheavals >= MOST_UPHEAVALS || !chance(UPHEAVAL_ODDS[step] ?? 0.003)) return undefined;
    upheavals++;
    return pick(UPHEAVALS);
  }
  return { deal, dealUpheaval, chance, pick };
}

/** Deals these faults in order, each at the next boundary of that name, and takes them off the list. */
export function scripted(faults: Array<[fault: Outage | Upset | Upheaval, boundary: string]>): Fate {
  const take =
    (isUpheaval: boolean) =>
    ({ name }: Boundary) =>
      faults[0]?.[1] === name && UPHEAVALS.includes(faults[0][0]) === isUpheaval ? faults.shift()[0] : undefined;
  return {
    deal: take(false),
    dealUpheaval: take(true),
    chance: () => false,
    pick: (all) => all[0],
  };
}
