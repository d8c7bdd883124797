import { CONTACT_RULES } from "./contacts.ts";
import { type Finding, findAll } from "./rules.ts";
import { findWithSecretlint } from "./secretlint.ts";
import { SECRET_RULES } from "./secrets.ts";

/** `text` with each secret and personal detail replaced by a note of its kind. */
export async function redact(text: string): Promise<string> {
  const safe = await redactSecrets(text);
  return replace(safe, findAll(safe, CONTACT_RULES));
}

/** Like `redact`, but leaves contact details, for fields such as an author's id that may be an e-mail address. */
export async function redactSecrets(text: string): Promise<string> {
  const safe = replace(text, findAll(text, SECRET_RULES));
  return replace(safe, await findWithSecretlint(safe));
}

/** Whether code has something shaped like a real key or token. `password = "test"` is common, and passes. */
export async function containsKeyOrToken(code: string): Promise<boolean> {
  const byShape = SECRET_RULES.filter(({ name }) => !["secret", "password", "cookie"].includes(name));
  return findAll(code, byShape).length > 0 || (await findWithSecretlint(code)).length > 0;
}

/** Replaces each finding with a note. Findings that overlap get one note, named after the first. */
function replace(text: string, findings: Finding[]): string {
  let result = "";
  let position = 0;
  for (const { start, end, name } of findings.sort((a, b) => a.start - b.start)) {
    if (start >= position) result += `${text.slice(position, start)}[redacted: ${name}]`;
    position = Math.max(position, end);
  }
  return result + text.slice(position);
}
