import { basename } from "node:path";
import { z } from "zod";
import { notFound, refused } from "../../core/errors.ts";
import { Visibility } from "../../core/records/signal.ts";
import { clearanceOf, permissionsOf, ROLE_NAMES } from "../../core/roles.ts";
import { milliseconds } from "../../core/time/duration.ts";
import { laterBy } from "../../core/time/period.ts";
import type { TokenRow } from "../../store/schema.ts";
import { issueToken, revokeToken } from "../../store/tokens.ts";
import { Count, Flag, operation, projectOperation, Text } from "../operation.ts";

const LONGEST_LIFE = "366d";
const Name = z.string().regex(/^[a-z\d][a-z\d_-]{0,39}$/, "expected up to 40 lower-case letters, digits and dashes");
const Life = z
  .string()
  .regex(/^[1-9]\d{0,7}[smhd]$/, { error: "expected a time such as 90d, 12h or 30m", abort: true })
  .refine((life) => milliseconds(life) <= milliseconds(LONGEST_LIFE), `expected at most ${LONGEST_LIFE}`);

export interface TokenView extends Omit<TokenRow, "hash" | "kind"> {
  status: "live" | "expired" | "revoked";
}

function view(
  { hash: _hash, kind: _kind, ...token }: Omit<TokenRow, "hash"> & { hash?: string },
  now: string,
): TokenView {
  return { ...token, status: token.revoked_at ? "revoked" : token.expires_at <= now ? "expired" : "live" };
}

export const tokenOperations = {
  whoami: operation({
    permission: "read",
    remote: { reads: true },
    input: z.strictObject({}),
    run: async (_, session, actor) => ({
      id: actor.id,
      roles: actor.roles,
      permissions: permissionsOf(actor),
      clearance: clearanceOf(actor),
      project: basename((await session.settings()).root),
    }),
  }),

  "token create": projectOperation({
    permission: "tokens",
    remote: false,
    input: z.strictObject({
      name: Name,
      role: z.enum(ROLE_NAMES, `expected one of ${ROLE_NAMES.join(", ")}`),
      clearance: Visibility.default("public"),
      expires: Life.default("90d"),
    }),
    run: ({ name, role, clearance, expires }, { store }, actor) =>
      store.transaction(async (tx) => {
        const now = store.now();
        const namesakes = tx.selectFrom("tokens").select("hash").where("name", "=", name);
        if (await namesakes.where("revoked_at", "is", null).executeTakeFirst()) {
          throw refused(
            "token_exists",
            `There is a token named ${name} already.`,
            `Choose another name, or run \`hearsay token revoke ${name}\` first.`,
          );
        }
        const token = {
          kind: "named" as const,
          name,
          // No e-mail address, agent or engine has this prefix, and a name holds neither `@` nor `:`.
          actor: `token:${name}`,
          roles: [role],
          clearance,
          created_by: actor.id,
          created_at: now,
          expires_at: laterBy(now, milliseconds(expires)),
        };
        return { ...view({ ...token, revoked_at: null }, now), token: await issueToken(tx, token) };
      }),
  }),

  "token list": projectOperation({
    permission: "tokens",
    remote: false,
    input: z.strictObject({ all: Flag, limit: Count.optional() }),
    async run({ all, limit }, { store }) {
      let query = store.db.selectFrom("tokens").selectAll().where("kind", "<>", "code");
      if (!all) query = query.where("revoked_at", "is", null);
      const tokens = await query.orderBy("created_at").orderBy("name").execute();
      return tokens.slice(0, limit).map((token) => view(token, store.now()));
    },
  }),

  "token revoke": projectOperation({
    permission: "tokens",
    remote: false,
    input: z.strictObject({ name: Text.max(200) }),
    async run({ name }, { store }) {
      const revoked = await revokeToken(store.db, name, store.now());
      if (revoked) return view(revoked, store.now());
      throw notFound("not_found", `There is no token ${name} to revoke.`, "`hearsay token list` shows the names.");
    },
  }),
};
