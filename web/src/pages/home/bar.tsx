import type { ReactNode } from "react";

/** Only a picture of a figure that stands beside it. */
export function Bar({ share, warns }: { share: number; warns?: boolean }): ReactNode {
  return (
    <svg className={warns ? "bar warn" : "bar"} aria-hidden="true">
      <rect width="100%" height="100%" />
      {share > 0 && <rect width={`${Math.max(2, Math.min(100, share * 100))}%`} height="100%" />}
    </svg>
  );
}
