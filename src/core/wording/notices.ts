import { count } from "../text.ts";
import { describeNeed, isNeed, NEEDS, type NeedKind } from "./needs.ts";

/** What is sent at once, with its singular and plural. */
const ALARMS = {
  critical: ["critical report to look at", "critical reports to look at"],
  rollback: ["released fix to roll back", "released fixes to roll back"],
  source: ["failing source", "failing sources"],
} as const;
export type AlarmKind = keyof typeof ALARMS;
export type MatterKind = AlarmKind | "parked" | NeedKind;

/** The most pressing first. */
export const MATTER_KINDS = [...Object.keys(ALARMS), "parked", ...Object.keys(NEEDS)] as MatterKind[];

export function isAlarm(kind: MatterKind): kind is AlarmKind {
  return kind in ALARMS;
}

/** Such as "2 patches to review". */
export function describeMatters(kind: MatterKind, amount: number): string {
  if (isNeed(kind)) return describeNeed({ kind, count: amount });
  return isAlarm(kind) ? count(amount, ALARMS[kind][0], ALARMS[kind][1]) : count(amount, "parked step");
}
