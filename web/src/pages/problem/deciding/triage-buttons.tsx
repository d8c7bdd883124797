import { Check, Clock, Copy, type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import { useRead } from "../../../api/hooks.ts";
import { Button } from "../../../ui/button.tsx";
import { useKeys } from "../../../ui/keys.ts";
import type { Choice } from "./choices.ts";

export type Verb = Choice | "duplicate";

const VERBS: ReadonlyArray<{ verb: Verb; name: string; key: string; icon: LucideIcon }> = [
  { verb: "accept", name: "Accept", key: "1", icon: Check },
  { verb: "duplicate", name: "Duplicate", key: "2", icon: Copy },
  { verb: "reject", name: "Reject", key: "3", icon: X },
  { verb: "defer", name: "Defer", key: "h", icon: Clock },
];

/** Undefined until the server has said. */
export function useMay(permission: "decide" | "group"): boolean | undefined {
  return useRead("whoami", {}).data?.permissions.includes(permission);
}

/** The four quick verbs with Linear's keys, or why this person has none. */
export function TriageButtons({ disabled, onVerb }: { disabled?: boolean; onVerb(verb: Verb): void }): ReactNode {
  const mayDecide = useMay("decide");
  useKeys(mayDecide && !disabled ? Object.fromEntries(VERBS.map(({ key, verb }) => [key, () => onVerb(verb)])) : {});
  if (!mayDecide)
    return mayDecide === false && <span className="muted">Deciding takes the role triager or owner.</span>;
  return VERBS.map(({ verb, name, key, icon }) => (
    <Button key={verb} icon={icon} shortcut={key} disabled={disabled} onClick={() => onVerb(verb)}>
      {name}
    </Button>
  ));
}
