import { randomUUID } from "node:crypto";
import { mkdir, readFile, realpath, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { parseJson } from "../../core/parse/json.ts";
import type { AgentRequest } from "../../core/ports/agent.ts";
import { readUntrustedFile } from "../../system/untrusted-file.ts";

const SECRET_FIELD = /token$|key$|secret|password|^(access|refresh)$/i;
const RENEWED_FIELD = /token$|^(access|refresh|last_refresh)$|expir/i;
const TOKEN = /^[\w.~+/=:-]{1,16384}$/;
const SIZE_LIMIT = 1024 * 1024;
const MAX_DEPTH = 8;

export interface Login {
  /** The user's own file. */
  file: string;
  /** Where the program looks for it, relative to the scratch folder. */
  copy: string;
}

/** Gives one run copies of login files. Refreshing a token voids the old one, so new tokens are saved to the originals. */
export async function withLogins<Result>(
  logins: readonly Login[],
  { scratch, conceal }: AgentRequest,
  run: () => Promise<Result>,
): Promise<Result> {
  const loans = await Promise.all(
    logins.map(async (login) => ({ ...login, lent: await readFile(login.file, "utf8") })),
  );
  for (const { copy, lent } of loans) {
    await mkdir(dirname(join(scratch, copy)), { recursive: true });
    await writeFile(join(scratch, copy), lent, { mode: 0o600 });
    conceal(listSecrets(parseJson(lent) ?? { secret: lent.trim() }));
  }
  try {
    return await run();
  } finally {
    for (const { file, copy, lent } of loans) {
      const left = (await readUntrustedFile(scratch, copy)) ?? "";
      const returned = left.length <= SIZE_LIMIT ? parseJson(left) : undefined;
      conceal(listSecrets(returned));
      await saveRenewedLogin(file, lent, returned);
    }
  }
}

async function saveRenewedLogin(file: string, lent: string, returned: unknown): Promise<void> {
  const before = parseJson(lent);
  const after = mergeRenewedTokens(before, returned);
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  // If the user signed in or out during the run, their file is left as it is.
  if ((await readFile(file, "utf8").catch(() => undefined)) !== lent) return;
  const target = await realpath(file);
  const draft = `${target}.${randomUUID()}`;
  await writeFile(draft, JSON.stringify(after, null, 2), { mode: 0o600 });
  await rename(draft, target);
}

/** The login with new values for the tokens and expiry times that it already had. The agent can add nothing to it. */
function mergeRenewedTokens(before: unknown, after: unknown, field = ""): unknown {
  if (isObject(before) && isObject(after))
    return Object.fromEntries(
      Object.entries(before).map(([name, value]) => [name, mergeRenewedTokens(value, after[name], name)]),
    );
  const isPlain = typeof after === "number" || (typeof after === "string" && TOKEN.test(after));
  return RENEWED_FIELD.test(field) && typeof after === typeof before && isPlain ? after : before;
}

function listSecrets(value: unknown, depth = 0): string[] {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return [];
  return Object.entries(value).flatMap(([field, inner]) =>
    typeof inner === "string" && SECRET_FIELD.test(field) ? inner : listSecrets(inner, depth + 1),
  );
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
