import { type TestContext, vi } from "vitest";
import { reviews } from "../forges/github/reviews.ts";
import type { Part } from "../forges/github/server.ts";
import { type FORGES, openScene, type Role } from "./scene.ts";

interface Remarks {
  body?: string;
  lines?: Array<{ path: string; line: number; body: string }>;
  /** Left out, it is the pull request's head. */
  commit_id?: string;
}

/** The scene, and what people and CI do on a pull request. */
export async function openReviewScene(context: TestContext, kind: (typeof FORGES)[number], ...parts: Part[]) {
  const scene = await openScene(context, kind, reviews, ...parts);
  const { api, hub } = scene;

  async function pull(number: number) {
    const { title, body, state, merged_at, head } = await api("admin", "GET", `/pulls/${number}`);
    return { title, body, state: merged_at ? "merged" : state, head: head.sha as string };
  }

  /** Returns the review's id. */
  async function review(event: string, role: Role, number: number, { body = "", lines = [], commit_id }: Remarks) {
    const comments = hub ? lines : lines.map(({ line, ...comment }) => ({ ...comment, new_position: line }));
    const given = { event, body, comments, commit_id: commit_id ?? (await pull(number)).head };
    return (await api(role, "POST", `/pulls/${number}/reviews`, given)).id as number;
  }

  return {
    ...scene,
    pull,
    approve: (role: Role, number: number, remarks: Remarks = {}) =>
      review(hub ? "APPROVE" : "APPROVED", role, number, remarks),
    requestChanges: (role: Role, number: number, remarks: Remarks) => review("REQUEST_CHANGES", role, number, remarks),
    remark: (role: Role, number: number, remarks: Remarks) => review("COMMENT", role, number, remarks),
    dismiss: (number: number, id: number) =>
      api("admin", hub ? "PUT" : "POST", `/pulls/${number}/reviews/${id}/dismissals`, { message: "No longer" }),
    /** As a commit status. */
    async reportCheck(sha: string, name: string, state: "success" | "failure", description = "") {
      const status = { context: name, state, description };
      await (hub ? hub.statuses.push({ sha, ...status }) : api("admin", "POST", `/statuses/${sha}`, status));
    },
    /** Squashes it, as the admin. Gitea refuses until it has looked for conflicts. */
    async mergePull(number: number) {
      if (hub) return void hub.squash(number, (await pull(number)).title);
      await vi.waitFor(() => api("admin", "POST", `/pulls/${number}/merge`, { Do: "squash" }), {
        timeout: 30_000,
        interval: 200,
      });
    },
  };
}
