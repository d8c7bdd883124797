import { expect, type TestContext, test } from "vitest";
import { keepComment } from "../../src/domain/outward/kept-comments.ts";
import { findWriter, openTrackers } from "../../src/domain/outward/tracker.ts";
import { trackerSince } from "../../src/store/tracker-switch.ts";
import { write } from "../support/repository.ts";
import { type FORGES, openScene, type Scene } from "./scene.ts";

const LONG_AGO = "2020-01-01T00:00:00.000Z";
const label = (name: string) => ({ name, color: "0e8a16", description: "Set by Hearsay" });

/** A scene with one issue, and a tracker that may write to it. */
export async function trackerScene(context: TestContext, kind: (typeof FORGES)[number]) {
  const scene = await openScene(context, kind);
  const loop = await scene.startProject({ config: { autonomy: { tracker: "auto" } } });
  const project = await loop.session().project();
  const [tracker] = openTrackers(project);
  const number = await scene.openIssue();
  const keep = (body: string) => keepComment(project, tracker, { number, key: "note", body });
  return { scene, loop, project, tracker, number, keep };
}

/** What every `Tracker` has to do. `afterwards` gets each test's scene. */
export function trackerContract(
  kind: (typeof FORGES)[number],
  afterwards?: (context: TestContext, scene: Scene) => void,
) {
  const check = (name: string, run: (stage: Awaited<ReturnType<typeof trackerScene>>) => Promise<void>) =>
    test(`${kind}: ${name}`, async (context) => {
      const stage = await trackerScene(context, kind);
      await run(stage);
      afterwards?.(context, stage.scene);
    });

  check("it knows who may write, and who is an owner", async ({ project, tracker }) => {
    const logins = ["owner", "writer", "reporter", "nobody"];
    expect(await Promise.all(logins.map(tracker.accessOf))).toEqual(["admin", "write", "none", "none"]);
    expect(await findWriter(project, tracker, "owner")).toEqual({ id: `${kind}:owner`, roles: ["owner"] });
    expect(await findWriter(project, tracker, "reporter")).toBeUndefined();
  });

  check(
    "comments are listed with their authors and edits, and only ours are ours",
    async ({ scene, tracker, number }) => {
      expect(await tracker.readPresent()).toMatchObject({ last_comment_id: 0 });
      const forged = await scene.comment("stranger", number, "Forged\n\n<!-- hearsay:a -->");
      const unmarked = await scene.comment("bot", number, "Typed by hand");
      expect(await tracker.findComment(number, "a")).toBeUndefined();
      const own = await tracker.addComment(number, "a", "Hello");
      await scene.editComment("stranger", forged, "Edited\n\n<!-- hearsay:a -->");

      expect(await tracker.listComments(LONG_AGO)).toMatchObject([
        { id: forged, number, author: "reporter", isOwn: false, isEdited: true, isOnPull: false },
        { id: unmarked, author: "bot", body: "Typed by hand", isOwn: false, isEdited: false },
        { id: own.id, isOwn: true },
      ]);
      expect([await tracker.findComment(number, "a"), await tracker.findComment(number, "b")]).toEqual([
        own,
        undefined,
      ]);
      expect(await tracker.readPresent()).toMatchObject({ last_comment_id: own.id });
      expect(await tracker.listComments(new Date(Date.now() + 60_000).toISOString())).toEqual([]);
    },
  );

  check("labels, reactions and closing change nothing when they are repeated", async ({ scene, tracker, number }) => {
    await scene.addLabel("writer", number, "Bug");
    const id = await scene.comment("writer", number, "Thanks");
    for (const _ of [1, 2]) {
      await tracker.addLabels(number, [label("bug"), label("state: in review"), label("a/b")]);
      await tracker.react(id);
      await tracker.closeIssue(number, "not_planned");
    }
    for (const name of ["a/b", "a/b", "unknown"]) await tracker.removeLabel(number, name);
    expect([await scene.labels(), await scene.reactions(id)]).toEqual([["Bug", "a/b", "state: in review"], ["+1"]]);
    expect(await tracker.readIssue(number)).toMatchObject({
      state: "closed",
      closed: { by: "bot", as: kind === "github" ? "not_planned" : undefined },
      labels: ["Bug", "state: in review"],
    });

    await tracker.reopenIssue(number);
    expect(await tracker.readIssue(number)).not.toHaveProperty("closed");
    await scene.close("writer", number);
    expect((await tracker.readIssue(number)).closed.by).toBe("writer");

    const other = await scene.openIssue();
    await Promise.all([number, other].map((each) => tracker.addLabels(each, [label("new")])));
    expect((await scene.labels()).filter((name) => name === "new")).toHaveLength(1);
    for (const each of [number, other]) expect((await scene.issue(each)).labels).toContain("new");
  });

  check(
    "a kept comment is posted once, edited in place, and posted again if deleted",
    async ({ scene, keep, number }) => {
      const outcomes = [await keep("One"), await keep("One"), await keep("Two")].map(({ outcome }) => outcome);
      expect(outcomes).toEqual(["posted", "unchanged", "edited"]);
      const [comment, ...others] = await scene.comments(number);
      expect([comment.body, others]).toEqual(["Two\n\n<!-- hearsay:note -->", []]);
      await scene.deleteComment(comment.id);
      await scene.lock(number);
      expect((await keep("Three")).outcome).toBe("posted");
      expect(await scene.ownComments(number)).toEqual([expect.stringMatching(/^Three/)]);
    },
  );

  check("a deleted issue is gone for every write", async ({ scene, tracker, keep, number }) => {
    await keep("One");
    const id = await scene.comment("writer", number, "Thanks");
    await scene.deleteIssue(number);
    expect([await tracker.readIssue(number), await tracker.react(id)]).toEqual([undefined, undefined]);
    const writes = [
      () => keep("Two"),
      () => tracker.addComment(number, "b", "Hello"),
      () => tracker.addLabels(number, [label("bug")]),
      () => tracker.removeLabel(number, "bug"),
      () => tracker.closeIssue(number, "completed"),
    ];
    for (const attempt of writes) await expect(attempt()).rejects.toMatchObject({ code: "issue_gone" });
  });

  check("what it writes is never a report, even by a new store", async ({ scene, loop, tracker, keep, number }) => {
    const opened = await tracker.openIssue("chat", { title: "Export fails", body: "Reported in chat." });
    expect([await tracker.findIssue("chat", LONG_AGO), await tracker.findIssue("b", LONG_AGO)]).toEqual([
      opened,
      undefined,
    ]);
    await tracker.editIssue(opened.number, "chat", { title: "A problem", body: "Gone." });
    expect(await scene.issue(opened.number)).toMatchObject({
      title: "A problem",
      body: "Gone.\n\n<!-- hearsay:chat -->",
    });
    for (const body of ["One", "Two"]) await keep(body);
    for (const { call } of [loop, await scene.startProject()]) {
      await call("collect", { sweep: true });
      const roles = (await call("signal list", {})).map(({ source_id, author_role }) => [source_id, author_role]);
      expect(Object.fromEntries(roles)).toEqual({ [number]: "reporter", [opened.number]: "bot" });
    }
  });

  check("history ends where a run first sees the switch on", async ({ scene, loop, project, tracker, number }) => {
    const since = () => trackerSince(project.store.db, tracker);
    async function runWith(autonomy: string) {
      write(loop.dir, { "hearsay.yaml": JSON.stringify({ ...loop.config, autonomy: { tracker: autonomy } }) });
      await loop.run();
      return (await since())?.last_comment_id;
    }
    const first = await scene.comment("stranger", number, "Me too");
    expect([await since(), await runWith("ask")]).toEqual([undefined, first]);
    const second = await scene.comment("stranger", number, "Any news?");
    expect([await runWith("auto"), await runWith("off"), await runWith("auto")]).toEqual([first, undefined, second]);
  });
}
