import { listOf } from "../text.ts";

/** Everything that Hearsay does outside its own store, by the names that `pause` takes. */
export const OUTWARD = ["agents", "models", "publishing", "merging", "replies", "tracker", "notices"] as const;
export type Outward = (typeof OUTWARD)[number];

export interface Paused {
  activity: Outward;
  paused_by: string;
  paused_at: string;
  reason: string | null;
}

/** "Everything outward is paused", or "Merging and replies are paused". */
export function describePauses(pauses: readonly Pick<Paused, "activity">[]): string {
  if (pauses.length === OUTWARD.length) return "Everything outward is paused";
  const names = listOf(pauses.map(({ activity }) => activity));
  const verb = pauses.length === 1 && !names.endsWith("s") ? "is" : "are";
  return `${names.charAt(0).toUpperCase()}${names.slice(1)} ${verb} paused`;
}

/** Groups the pauses that one `hearsay pause` made: those with the same person, time and reason. */
export function groupPauses(pauses: readonly Paused[]): Array<Omit<Paused, "activity"> & { pauses: Paused[] }> {
  const commands = new Map<string, Omit<Paused, "activity"> & { pauses: Paused[] }>();
  for (const pause of pauses) {
    const { paused_by, paused_at, reason } = pause;
    const key = JSON.stringify([paused_by, paused_at, reason]);
    commands.set(key, { paused_by, paused_at, reason, pauses: [...(commands.get(key)?.pauses ?? []), pause] });
  }
  return [...commands.values()];
}
