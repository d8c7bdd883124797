import { useEffect, useRef } from "react";

function isTypingOrInDialog({ target }: KeyboardEvent): boolean {
  const isTyping =
    target instanceof Element && target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  return isTyping || document.querySelector("dialog[open]") !== null;
}

/** Binds single-key shortcuts, by `KeyboardEvent.key`. They are off while someone types, or a dialog is open. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || isTypingOrInDialog(event)) return;
      const isOnControl = event.target instanceof Element && event.target.matches("a, button, summary, input");
      if (isOnControl && ["Enter", " "].includes(event.key)) return;
      const action = latest.current[event.key];
      if (!action) return;
      event.preventDefault();
      action();
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);
}
