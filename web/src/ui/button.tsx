import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "plain" | "primary" | "ghost" | "danger";
  icon?: LucideIcon;
  /** The key to show on the button. The caller binds it with `useKeys`. */
  shortcut?: string;
  busy?: boolean;
}

export function Button({ variant = "plain", icon: Icon, shortcut, busy, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button ${variant}`}
      aria-keyshortcuts={shortcut}
      aria-busy={busy}
      {...rest}
      disabled={busy || rest.disabled}
    >
      {Icon && <Icon aria-hidden size={14} />}
      {children}
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
    </button>
  );
}
