import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as channels from "../../src/adapters/channels/index.ts";
import { perform } from "../../src/operations/index.ts";
import { testProject } from "../support/project.ts";
import type { World } from "./world.ts";

const TOPICS = ["export", "login", "printing", "search", "sync", "upload", "billing", "calendar", "toolbar", "backup"];
const report = (index: number) => `Bug: ${TOPICS[index % TOPICS.length]} crashes with error E${1000 + index}`;

async function stage(makeWorld: () => Promise<World>, settings: object = {}) {
  const world = await makeWorld();
  for (const [name, value] of Object.entries(world.env)) vi.stubEnv(name, value);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await world.close();
  });
  const project = testProject({ sources: [{ ...world.config, ...settings }] });
  const signals = async () =>
    (await project.call("signal list", {})).filter(({ title, verbatim_excerpt }) => title + verbatim_excerpt !== "");
  return {
    ...project,
    world,
    signals,
    ids: async () => (await signals()).map(({ source_id }) => source_id).sort(),
    async collect(sweep = false) {
      const result = await project.call("collect", { sweep });
      expect(result.failures).toEqual([]);
      return result;
    },
    async postMany(amount: number, options?: { tied: boolean }) {
      const ids: string[] = [];
      for (let index = 0; index < amount; index++) ids.push(await world.post(report(index), options));
      return ids;
    },
  };
}

type Stage = Awaited<ReturnType<typeof stage>>;

/** One report, with an approved question to its author in the outbox. */
async function asked({ world, call, collect }: Stage) {
  await world.post(report(0));
  await collect();
  const [{ cluster_id }] = await call("cluster list", {});
  await call("triage", { cluster_id, decision: "investigate", reason: "No version", question: "Which version is it?" });
  await call("outbox approve", { all: true });
}

/** Runs an operation, and stops it dead at the service's nth request from now. Says whether it got that far. */
async function crashAt({ world, session }: Stage, nth: number, name: "collect" | "run") {
  const controller = new AbortController();
  let seen = 0;
  world.onRequest(() => {
    if (++seen === nth) controller.abort(new Error("crash"));
  });
  await perform(session({ signal: controller.signal }), name, {}).catch(() => {});
  world.onRequest(undefined);
  return controller.signal.aborted;
}

/** What every source has to do. A case is left out only where the service lacks the ability that it needs. */
export async function sourceContract(name: string, makeWorld: () => Promise<World>) {
  const sample = await makeWorld();
  await sample.close();
  const when = (ability: unknown, title: string, body: (staged: Stage) => Promise<void>, settings?: object) => {
    if (ability) test(title, async () => body(await stage(makeWorld, settings)));
  };

  describe(`${name} keeps the source contract`, () => {
    when(true, "new items arrive once, over several pages and runs", async ({ postMany, collect, ids, world }) => {
      const posted = await postMany(8);
      const { created, coverage } = await collect();
      expect([created, coverage.length > 0 && coverage.every(({ complete }) => complete)]).toEqual([8, true]);
      expect(await collect()).toMatchObject({ created: 0, updated: 0, deleted: 0 });
      posted.push(await world.post(report(9)));
      await collect();
      expect(await collect(true)).toMatchObject({ created: 0, deleted: 0 });
      expect(await ids()).toEqual(posted.sort());
    });

    when(true, "items that share a timestamp are all read", async ({ postMany, collect, ids }) => {
      const posted = await postMany(8, { tied: true });
      await collect();
      posted.push(...(await postMany(2, { tied: true })));
      await collect();
      expect(await ids()).toEqual(posted.sort());
    });

    when(sample.edit, "an edit is a new revision", async ({ postMany, collect, signals, world }) => {
      const [first] = await postMany(5);
      await collect();
      await world.edit(first, "Bug: it only happens on Tuesdays");
      await collect(true);
      const edited = (await signals()).filter(({ revision }) => revision > 1);
      expect(edited).toMatchObject([{ source_id: first, verbatim_excerpt: expect.stringContaining("Tuesdays") }]);
    });

    when(sample.remove, "a deletion erases the text", async ({ postMany, collect, ids, world, call }) => {
      const [first, ...rest] = await postMany(5);
      await collect();
      await world.remove(first);
      expect((await collect(true)).deleted).toBe(1);
      expect(await ids()).toEqual(rest.sort());
      expect(JSON.stringify([await call("signal list", {}), await call("cluster list", {})])).not.toContain("E1000");
    });

    when(sample.setClosed, "closing and reopening reach the problem", async ({ postMany, collect, world, call }) => {
      const [id] = await postMany(1);
      await collect();
      for (const [closed, status] of [
        [true, "closed"],
        [false, "reopened"],
      ] as const) {
        await world.setClosed(id, closed);
        await collect(true);
        expect(await call("cluster list", {})).toMatchObject([{ status }]);
      }
    });

    when(
      sample.reply,
      "a reply to an old thread is found without a sweep",
      async ({ postMany, collect, signals, world }) => {
        const [first] = await postMany(8);
        await collect();
        const id = await world.reply(first, "Same here, it crashes for me too");
        await collect();
        expect((await signals()).find(({ source_id }) => source_id === id)).toMatchObject({ thread: first });
      },
    );

    when(true, "a list that shifts while it is paged loses nothing", async ({ postMany, collect, ids, world }) => {
      const posted = await postMany(8);
      for (const sweep of [false, true]) {
        let shifts = 0;
        world.onRequest(async () => {
          if (++shifts > 6) return;
          if (world.edit && shifts % 2 === 0) await world.edit(posted[shifts / 2 - 1], `${report(shifts)} (${sweep})`);
          else posted.push(await world.post(report(posted.length)));
        });
        expect((await collect(sweep)).deleted).toBe(0);
        world.onRequest(undefined);
        await collect();
        expect(await ids()).toEqual(posted.toSorted());
      }
    });

    when(sample.throttleOnce, "a rate limit is waited out", async ({ postMany, collect, world }) => {
      await postMany(4);
      world.throttleOnce();
      expect((await collect()).created).toBe(4);
    });

    for (const access of ["denied", "blank"] as const) {
      when(
        access === "denied" || sample.hasBlankAnswers,
        `${access} access is a gap, and erases nothing`,
        async ({ postMany, collect, signals, world, call }) => {
          await postMany(4);
          await collect();
          const before = (await signals()).map(({ verbatim_excerpt }) => verbatim_excerpt);
          await world.post(report(7));
          world.setAccess(access);
          const { failures, coverage, deleted } = await call("collect", { sweep: true });
          expect([failures.length > 0, coverage.some(({ complete }) => !complete), deleted]).toEqual([true, true, 0]);
          for (const secret of Object.values(world.env)) expect(JSON.stringify(failures)).not.toContain(secret);
          expect((await signals()).map(({ verbatim_excerpt }) => verbatim_excerpt)).toEqual(before);
          world.setAccess("granted");
          expect((await collect()).created).toBe(1);
        },
      );
    }

    when(true, "a crash at every request loses and doubles nothing", async (staged) => {
      const posted = await staged.postMany(8);
      let nth = 1;
      while (await crashAt(staged, nth, "collect")) nth++;
      await staged.collect();
      expect(nth).toBeGreaterThan(1);
      expect(await staged.ids()).toEqual(posted.sort());
    });

    when(
      true,
      "the configured visibility wins",
      async ({ postMany, collect, signals }) => {
        await postMany(1);
        await collect();
        expect(await signals()).toMatchObject([{ visibility: "internal" }]);
      },
      { visibility: "internal" },
    );

    when(sample.ownPosts, "a reply whose answer is lost is posted once, and is never a signal", async (staged) => {
      const { world, call, collect, ids } = staged;
      await asked(staged);
      world.loseNextAnswer?.();
      await call("run", {});
      expect(await call("outbox list", {})).toMatchObject([{ status: "sent" }]);
      expect(world.ownPosts()).toEqual([expect.stringContaining("Which version is it?")]);
      await collect(true);
      expect(await ids()).toHaveLength(1);
    });

    when(sample.refuseNextPost, "a refused reply is tried again", async (staged) => {
      const { world, call, clock } = staged;
      await asked(staged);
      world.refuseNextPost();
      await call("run", {});
      expect(await call("outbox list", {})).toMatchObject([{ status: "failed" }]);
      clock.jump(60_000);
      await call("run", {});
      expect(world.ownPosts()).toHaveLength(1);
    });

    when(sample.refuseNextPost, "a retry posts nothing while it cannot look for the earlier try", async (staged) => {
      const { world, call } = staged;
      await asked(staged);
      world.refuseNextPost();
      await call("run", {});
      await call("outbox approve", { all: true });
      const recipient = (await staged.signals())[0];
      const find = vi.fn(async () => ({ outcome: "unknown", reason: "The list is down." }));
      const channel = channels.replyChannel(await staged.session().project(), recipient);
      const spy = vi.spyOn(channels, "replyChannel").mockReturnValue({ ...channel, find });
      await call("run", {}).finally(() => spy.mockRestore());
      expect([find.mock.calls.length, world.ownPosts()]).toEqual([1, []]);
      expect(await call("outbox list", {})).toMatchObject([{ status: "failed" }]);
    });

    when(sample.ownPosts, "a crash between posting a reply and recording it posts nothing twice", async (staged) => {
      const { world, call, session } = staged;
      await asked(staged);
      await call("run", {});
      const { db } = (await session().project()).store;
      await db.updateTable("outbox").set({ status: "sending", sent_at: null, receipt: null }).execute();
      await db.deleteFrom("own_posts").execute();
      await call("run", {});
      expect(await call("outbox list", {})).toMatchObject([{ status: "sent" }]);
      expect(world.ownPosts()).toHaveLength(1);
    });
  });
}
