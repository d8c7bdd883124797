import { z } from "zod";
import { FORM_SOURCE } from "../../core/records/signal.ts";
import { signalIdOf } from "../../stages/intake/signal-rows.ts";
import { storeItems } from "../../stages/intake/store-items.ts";
import { newId } from "../../system/ids.ts";
import { projectOperation, Text } from "../operation.ts";

/** A form sends an empty box as empty text. */
const line = (length: number): z.ZodType<string | undefined, string | undefined> =>
  z
    .string()
    .trim()
    .max(length, `expected at most ${length} characters`)
    .transform((text) => text || undefined)
    .optional();

/**
 * The sender gives only their words. Each is a new private signal under the sender's own scope, so it can neither
 * replace nor join another, and the answer says nothing of what the store holds.
 */
export const intake = projectOperation({
  permission: "submit",
  remote: { clearance: "public", subjects: {} },
  input: z.strictObject({ body: Text, title: line(300), author: line(200), os: line(100), app_version: line(100) }),
  async run({ body, title = "", author, os, app_version }, project, actor) {
    const item = {
      source: FORM_SOURCE,
      source_scope: actor.id.startsWith("token:") ? actor.id.replace("token:", "") : "cli",
      source_id: newId("f"),
      title,
      body,
      author,
      environment: { ...(os && { os }), ...(app_version && { app_version }) },
    };
    await storeItems(project, [item]);
    return { signal_id: signalIdOf(item) };
  },
});
