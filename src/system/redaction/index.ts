import { inert } from "../../core/control-characters.ts";
import { findInColumns } from "./columns.ts";
import { findNamedSecrets } from "./named.ts";
import { POSITION_RULES } from "./positions.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { type Finding, findAll, replaceFindings } from "./rules.ts";
import { findWithSecretlint } from "./secretlint.ts";
import { isSample, SHAPE_RULES } from "./shapes.ts";
import { foldPunctuation } from "./text.ts";
import { findUnnamedSecrets } from "./unnamed.ts";

type Finder = (text: string) => Finding[];

const SECRETS: readonly Finder[] = [
  findPrivateKeys,
  (text) => findAll(text, SHAPE_RULES),
  (text) => findAll(text, POSITION_RULES),
  findNamedSecrets,
  findInColumns,
];
/** Loaded on first use, since it brings the list of top-level domains and most commands redact no report. */
let contacts: Promise<{ findContacts: Finder }> | undefined;
/** A note changes what its neighbours stand next to, so the result is read again. The limit keeps the time linear. */
const MOST_PASSES = 5;
const ZERO_WIDTH = /[\u00ad\u200b-\u200f\u2060\ufeff]/g;

/** `text` with each secret and personal detail replaced by a note of its kind. */
export async function redact(text: string): Promise<string> {
  contacts ??= import("./contacts.ts");
  return remove(text, [...SECRETS, (await contacts).findContacts, findUnnamedSecrets]);
}

/** Like `redact`, for links and program output: it leaves contact details, and random text that nothing names. */
export function redactSecrets(text: string): Promise<string> {
  return remove(text, SECRETS);
}

/** Whether code has something shaped like a real key or token. `password = "test"` is common, and passes. */
export async function containsKeyOrToken(code: string): Promise<boolean> {
  const findings = SECRETS.flatMap((find) => find(code));
  const isShaped = findings.some(({ name }) => !["secret", "password", "cookie"].includes(name));
  return isShaped || (await findWithSecretlint(code)).length > 0;
}

/**
 * Characters that nobody sees, such as the colours of `grep`, can split a name or a key, which is whole again once it is
 * shown. So the text is also read without them, and loses them if they hid something.
 */
async function remove(text: string, finders: readonly Finder[]): Promise<string> {
  const safe = await removeAsWritten(text, finders);
  const lines = safe.replaceAll("\r\n", "\n");
  const shown = inert(lines).replace(ZERO_WIDTH, "");
  if (shown === lines) return safe;
  const safeShown = await removeAsWritten(shown, finders);
  return safeShown === shown ? safe : safeShown;
}

async function removeAsWritten(text: string, finders: readonly Finder[]): Promise<string> {
  let safe = text;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const folded = foldPunctuation(safe);
    const found = finders.flatMap((find) => find(folded));
    // Secretlint is slow to load, so it gets only what our own rules leave.
    const rest = replaceFindings(safe, found);
    const known = await findWithSecretlint(rest);
    const next = replaceFindings(
      rest,
      known.filter(({ start, end }) => !isSample(rest.slice(start, end))),
    );
    if (next === safe) break;
    safe = next;
  }
  return safe;
}
