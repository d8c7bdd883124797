import type { RunningCase } from "./running-case.ts";

export const HANDLE = "HEARSAY_HANDLE";
const VARIABLE = /\$(\$?)(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))/g;

export function requireHandle({ env }: Pick<RunningCase, "env">): string {
  const handle = env[HANDLE];
  if (handle === undefined) throw new Error(`$${HANDLE} is not set; it comes from the trigger's handle`);
  return handle;
}

/**
 * Fills in `$NAME` and `${NAME}` in one pass, so that no value is read for further names. A name that is not set
 * stays as it is, and `$$NAME` is a plain `$NAME`.
 */
export function expandVariables(
  running: Pick<RunningCase, "env">,
  text: string,
  encodeHandle = (handle: string): string => handle,
): string {
  return text.replace(VARIABLE, (written, escaped: string, braced?: string, bare?: string) => {
    if (escaped) return written.slice(1);
    const name = braced ?? bare ?? "";
    if (name === HANDLE) return encodeHandle(requireHandle(running));
    return Object.hasOwn(running.env, name) ? (running.env[name] ?? "") : written;
  });
}

export function expandUrl(running: RunningCase, url: string): string {
  return expandVariables(running, url, (handle) => {
    // No encoding keeps these from being read as steps in a path.
    if (handle === "." || handle === "..") throw new Error("the handle would climb out of the URL's path");
    return encodeURIComponent(handle);
  });
}
