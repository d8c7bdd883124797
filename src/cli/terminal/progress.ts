import { inert } from "../../core/control-characters.ts";
import type { SessionOptions } from "../../operations/session.ts";
import { truncate } from "./layout.ts";

const REDRAW_MS = 100;
const LOG_EVERY_MS = 5000;

export interface ProgressDisplay {
  show: NonNullable<SessionOptions["progress"]>;
  clear(): void;
}

/** Messages go to stderr. A count is redrawn in place on a terminal, and printed now and then elsewhere. */
export function progressDisplay(stream: NodeJS.WriteStream): ProgressDisplay {
  let drawnAt = performance.now();
  let onScreen = false;
  const clear = (): void => {
    if (onScreen) stream.write("\r\u001b[K");
    onScreen = false;
  };
  return {
    clear,
    show({ message, done, total }) {
      if (message === "") return;
      if (done === undefined) {
        clear();
        stream.write(`${inert(message)}\n`);
        return;
      }
      if (performance.now() - drawnAt < (stream.isTTY ? REDRAW_MS : LOG_EVERY_MS)) return;
      drawnAt = performance.now();
      const amounts = [done, total].flatMap((amount) => amount?.toLocaleString("en-US") ?? []);
      const line = `${inert(message)}: ${amounts.join(" of ")}`;
      clear();
      stream.write(stream.isTTY ? truncate(line, (stream.columns || 80) - 1) : `${line}\n`);
      onScreen = Boolean(stream.isTTY);
    },
  };
}
