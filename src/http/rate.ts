import { HttpError } from "./errors.ts";

export interface Rate {
  /** How many may come at once. */
  burst: number;
  perSecond: number;
}

export const RATES = {
  /** For each token. A dashboard asks for about ten things after every change. */
  requests: { burst: 1000, perSecond: 50 },
  intake: { burst: 120, perSecond: 2 },
  /** For each address. */
  wrongTokens: { burst: 200, perSecond: 1 },
  wrongCodes: { burst: 20, perSecond: 0.2 },
  webhooks: { burst: 300, perSecond: 5 },
} satisfies Record<string, Rate>;

const MOST_CALLERS = 10_000;

/** A token bucket for each caller. The function that it returns counts one request, or throws a 429. */
export function rateLimit({ burst, perSecond }: Rate, now = (): number => performance.now()): (caller: string) => void {
  const buckets = new Map<string, { left: number; at: number }>();
  return (caller) => {
    const at = now();
    const last = buckets.get(caller);
    const left = last ? Math.min(burst, last.left + ((at - last.at) / 1000) * perSecond) : burst;
    // A map keeps the order of insertion, so its first key is the one that has been quiet longest.
    buckets.delete(caller);
    buckets.set(caller, { left: left < 1 ? left : left - 1, at });
    if (buckets.size > MOST_CALLERS) buckets.delete(buckets.keys().next().value ?? "");
    if (left >= 1) return;
    const seconds = String(Math.ceil((1 - left) / perSecond));
    throw new HttpError(429, "too_many_requests", "There were too many requests.", `Try again in ${seconds} s.`, {
      "Retry-After": seconds,
    });
  };
}
