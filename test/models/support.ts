import { z } from "zod";
import { askModel } from "../../src/domain/models/ask.ts";
import { testProject } from "../support/project.ts";

export const Mood = z.object({ mood: z.enum(["glad", "cross"]) });
export const GLAD = { mood: "glad" };

/** A project whose `models.triage` is `model`, and a way to put a small question to it. */
export async function gate(model: object, models: object = {}, config: object = {}) {
  const made = testProject({ models: { triage: model, ...models }, ...config });
  const project = await made.session().project();
  const ask = (data: unknown, more: Partial<Parameters<typeof askModel>[1]> = {}) =>
    askModel(project, {
      purpose: "triage",
      instructions: "Name the mood.",
      data,
      visibility: "public",
      signal_ids: [],
      schema: Mood,
      ...more,
    });
  return { ...made, project, ask };
}
