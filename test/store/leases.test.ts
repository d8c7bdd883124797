import fc from "fast-check";
import { expect, test } from "vitest";
import { acquireLease, fence, type Lease, releaseLease, renewLease, revokeLease } from "../../src/store/leases.ts";
import { openStore } from "../../src/store/store.ts";
import { databaseUrlFor, ON_POSTGRESQL } from "../support/postgres.ts";
import { fakeClock } from "../support/project.ts";
import { folder } from "../support/repository.ts";

const TTL = 1000;

test("whatever holders and the clock do, only the newest live lease can write", async () => {
  const clock = fakeClock();
  const dir = folder();
  const stores = await Promise.all([1, 2].map(() => openStore(dir, clock, databaseUrlFor(dir))));
  const event = fc.record({
    kind: fc.constantFrom("acquire", "acquire", "renew", "release", "revoke", "wait"),
    who: fc.nat(3),
    ms: fc.integer({ min: -TTL, max: 2 * TTL }),
  });
  let walks = 0;

  const walk = fc.asyncProperty(fc.array(event, { minLength: 10, maxLength: 30 }), async (events) => {
    const subject = `task-${walks++}`;
    const granted: Lease[] = [];
    let expiry = 0;
    const isLive = (lease?: Lease) => lease !== undefined && lease === granted.at(-1) && expiry > clock().getTime();
    for (const { kind, who, ms } of events) {
      const { db } = stores[who % 2];
      const lease = granted.at(-1 - who);
      if (kind === "wait") clock.jump(ms);
      if (kind === "acquire") {
        const taken = await acquireLease(db, subject, `holder-${who}`, TTL);
        expect(taken === undefined).toBe(isLive(granted.at(-1)));
        if (taken) expiry = clock().getTime() + TTL;
        if (taken) expect(taken.token).toBe(granted.push(taken));
      }
      if (kind === "renew" && lease) {
        expect(await renewLease(db, lease, TTL)).toBe(isLive(lease));
        if (isLive(lease)) expiry = Math.max(expiry, clock().getTime() + TTL);
      }
      if (kind === "release" && lease) await releaseLease(db, lease);
      if (kind === "revoke") await revokeLease(db, subject);
      if (kind === "revoke" || (kind === "release" && lease === granted.at(-1))) expiry = 0;

      for (const held of granted) {
        const passes = await fence(db, held).then(
          () => true,
          () => false,
        );
        expect(passes).toBe(isLive(held));
      }
    }
  });
  await fc.assert(walk, { seed: 7, numRuns: ON_POSTGRESQL ? 15 : 40 });
  for (const store of stores) await store.close();
});
