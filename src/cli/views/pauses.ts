import { describePauses, groupPauses, type Paused } from "../../core/records/pause.ts";
import { oneLine } from "../../core/text.ts";
import { when } from "../terminal/layout.ts";
import { yellow } from "../terminal/style.ts";

export function presentPauses(paused: readonly Paused[]): string {
  return groupPauses(paused)
    .map(({ pauses, paused_by, paused_at, reason }) => {
      const ending = reason ? `: ${oneLine(reason, 500)}` : ".";
      return `${yellow(describePauses(pauses))}, by ${paused_by} since ${when(paused_at)} UTC${ending}`;
    })
    .join("\n");
}
