import { randomUUID } from "node:crypto";
import { mkdir, readFile, realpath, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { AgentRequest } from "../../core/ports/agent.ts";
import { readUntrustedFile } from "../../system/untrusted-file.ts";
import { parseJson } from "./json.ts";

const SECRET_FIELD = /token$|key$|secret|password|^(access|refresh)$/i;
const RENEWED_FIELD = /token$|^(access|refresh|last_refresh)$|expir/i;
const TOKEN = /^[\w.~+/=:-]{1,16384}$/;
const SIZE_LIMIT = 1024 * 1024;
const DEEPEST = 8;

export interface Login {
  /** The user's own file. */
  file: string;
  /** Where the program looks for it, relative to the scratch folder. */
  copy: string;
}

/** Lends copies of login files for one run. A refresh spends the old token, so the new one has to come back. */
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
    conceal(secretsIn(parseJson(lent) ?? { secret: lent.trim() }));
  }
  try {
    return await run();
  } finally {
    for (const { file, copy, lent } of loans) {
      const left = (await readUntrustedFile(scratch, copy)) ?? "";
      const returned = left.length <= SIZE_LIMIT ? parseJson(left) : undefined;
      conceal(secretsIn(returned));
      await keepRenewal(file, lent, returned);
    }
  }
}

async function keepRenewal(file: string, lent: string, returned: unknown): Promise<void> {
  const before = parseJson(lent);
  const after = renewed(before, returned);
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  // The user may have signed in or out meanwhile, and that stands.
  if ((await readFile(file, "utf8").catch(() => undefined)) !== lent) return;
  const target = await realpath(file);
  const draft = `${target}.${randomUUID()}`;
  await writeFile(draft, JSON.stringify(after, null, 2), { mode: 0o600 });
  await rename(draft, target);
}

/** The login with new values for the tokens and expiry times that it already had. The agent can add nothing to it. */
function renewed(before: unknown, after: unknown, field = ""): unknown {
  if (isObject(before) && isObject(after))
    return Object.fromEntries(Object.entries(before).map(([name, value]) => [name, renewed(value, after[name], name)]));
  const isPlain = typeof after === "number" || (typeof after === "string" && TOKEN.test(after));
  return RENEWED_FIELD.test(field) && typeof after === typeof before && isPlain ? after : before;
}

function secretsIn(value: unknown, depth = 0): string[] {
  if (typeof value !== "object" || value === null || depth > DEEPEST) return [];
  return Object.entries(value).flatMap(([field, inner]) =>
    typeof inner === "string" && SECRET_FIELD.test(field) ? inner : secretsIn(inner, depth + 1),
  );
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
