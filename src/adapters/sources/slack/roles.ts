import { z } from "zod";
import { codeOf } from "../../../core/errors.ts";
import type { AuthorRole } from "../../../core/records/signal.ts";
import { call, type Identity, type Message, type Slack } from "./api.ts";

const Flag = z.boolean().optional();
const UserInfo = z.object({ user: z.object({ is_admin: Flag, is_owner: Flag, is_bot: Flag }) });

export type FindRole = (message: Message) => Promise<AuthorRole | undefined>;

/** Tells staff and bots from the rest, asking once about each user. Staff are only known with `users:read`. */
export function roleFinder(slack: Slack, { scopes }: Identity): FindRole {
  const roles = new Map<string, AuthorRole | undefined>();
  return async ({ user, bot_id }) => {
    if (user === "USLACKBOT") return "bot";
    // A person who posts through an app has a `bot_id` too, so the user's record decides where it can be read.
    if (!user || !scopes?.includes("users:read")) return bot_id ? "bot" : undefined;
    if (!roles.has(user)) roles.set(user, await fetchRole(slack, user));
    return roles.get(user);
  };
}

async function fetchRole(slack: Slack, id: string): Promise<AuthorRole | undefined> {
  try {
    const { user } = await call(slack, "users.info", UserInfo, { query: { user: id } });
    if (user.is_bot) return "bot";
    return user.is_admin || user.is_owner ? "staff" : undefined;
  } catch (error) {
    // Members of another organisation may be hidden from us.
    if (codeOf(error) === "access_refused") return undefined;
    throw error;
  }
}
