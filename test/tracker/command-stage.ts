import type { TestContext } from "vitest";
import { write } from "../support/repository.ts";
import { type FORGES, openScene, type Role, type Scene } from "./scene.ts";

export const EXPORT = {
  title: "Export crashes on large files",
  body: "Bug: exporting a 2 GB file crashes with an error.",
};
export const THEME = { title: "Theme resets", body: "Bug: dark mode is gone after every restart of the app." };

type Options = Parameters<Scene["startProject"]>[0] & { autonomy?: object };

/** A repository with one collected issue, and a project that has seen `autonomy.tracker` on. */
export async function commandStage(context: TestContext, kind: (typeof FORGES)[number], options: Options = {}) {
  const scene = await openScene(context, kind);
  const issue = await scene.openIssue();
  const autonomy = { tracker: "ask", ...options.autonomy };
  const loop = await scene.startProject({ ...options, config: { autonomy, ...options.config } });
  await loop.run();

  const reportOf = async (number: number) =>
    (await loop.call("signal list", {})).find(({ source_id }) => source_id === String(number));
  const problemOf = async (number = issue) =>
    loop.call("cluster show", { cluster_id: (await reportOf(number)).cluster_id });
  /** What a comment was answered with: its reactions, and then Hearsay's comments about it. */
  const answersTo = async (id: number, number = issue) => [
    ...(await scene.reactions(id)),
    ...(await scene.ownComments(number)).filter((body) => body.includes(`hearsay:answer-${id} `)),
  ];
  return {
    scene,
    loop,
    issue,
    reportOf,
    problemOf,
    answersTo,
    statusOf: async (number = issue) => (await problemOf(number)).status,
    /** Writes the comment, runs once, and gives what it was answered with. */
    async say(role: Role, body: string, number = issue) {
      const id = await scene.comment(role, number, body);
      await loop.run();
      return answersTo(id, number);
    },
    /** The same for several commands in one run, each given without `/hearsay`. */
    async sayAll(role: Role, commands: string[], number = issue) {
      const ids = [];
      for (const command of commands) ids.push(await scene.comment(role, number, `/hearsay ${command}`));
      await loop.run();
      return Promise.all(ids.map((id) => answersTo(id, number)));
    },
    switchTracker: (tracker: string) =>
      write(loop.dir, { "hearsay.yaml": JSON.stringify({ ...loop.config, autonomy: { ...autonomy, tracker } }) }),
  };
}
