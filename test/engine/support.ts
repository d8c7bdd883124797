import { vi } from "vitest";

export const HANGS = { code: "setInterval(() => {}, 1000)" };
export const until = (check: () => unknown) => vi.waitFor(check, { timeout: 120_000, interval: 50 });
