import type { ReactNode } from "react";
import { count } from "../../../src/core/text.ts";

interface TrendProps {
  /** Reports in each week, the oldest first. */
  weeks: readonly number[];
  width?: number;
  height?: number;
}

export function Trend({ weeks, width = 84, height = 24 }: TrendProps): ReactNode {
  const most = Math.max(2, ...weeks);
  const step = (width - 2) / Math.max(1, weeks.length - 1);
  const line = weeks.map((reports, week) => `${1 + week * step},${height - 2 - (reports / most) * (height - 4)}`);
  const total = weeks.reduce((sum, reports) => sum + reports, 0);
  const label = `${count(total, "report")} in ${count(weeks.length, "week")}, ${weeks.at(-1) ?? 0} in the last`;
  return (
    <svg className={total > 0 ? "trend" : "trend flat"} width={width} height={height} role="img" aria-label={label}>
      <polygon points={`1,${height} ${line.join(" ")} ${width - 1},${height}`} />
      <polyline points={line.join(" ")} />
    </svg>
  );
}
