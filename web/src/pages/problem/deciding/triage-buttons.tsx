import { Check, Clock, Copy, type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import { useMay } from "../../../api/hooks.ts";
import { Button } from "../../../ui/button.tsx";
import { useKeys } from "../../../ui/keys.ts";
import type { Choice } from "./choices.ts";

export type TriageAction = Choice | "duplicate";

const ACTIONS: ReadonlyArray<{ verb: TriageAction; name: string; key: string; icon: LucideIcon }> = [
  { verb: "accept", name: "Accept", key: "1", icon: Check },
  { verb: "duplicate", name: "Duplicate", key: "2", icon: Copy },
  { verb: "reject", name: "Reject", key: "3", icon: X },
  { verb: "defer", name: "Defer", key: "h", icon: Clock },
];

/** Accept, Duplicate, Reject and Defer, with the same keys as in Linear. A role that may not decide sees a note. */
export function TriageButtons({
  disabled,
  onVerb,
}: {
  disabled?: boolean;
  onVerb(verb: TriageAction): void;
}): ReactNode {
  const mayDecide = useMay("decide");
  useKeys(mayDecide && !disabled ? Object.fromEntries(ACTIONS.map(({ key, verb }) => [key, () => onVerb(verb)])) : {});
  if (!mayDecide)
    return mayDecide === false && <span className="muted">Deciding takes the role triager or owner.</span>;
  return ACTIONS.map(({ verb, name, key, icon }) => (
    <Button key={verb} icon={icon} shortcut={key} disabled={disabled} onClick={() => onVerb(verb)}>
      {name}
    </Button>
  ));
}
