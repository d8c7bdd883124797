// A report's identity is made from its redacted fields, and ids are stored. So the rules in this folder never change,
// like a migration: with better ones, importing a file again would give its rows new ids, and store them twice.
import { findAll, replaceFindings } from "../rules.ts";
import { findWithSecretlint } from "../secretlint.ts";
import { CONTACT_RULES } from "./contacts.ts";
import { SECRET_RULES } from "./secrets.ts";

/** A name or link as it goes into an identity. It keeps contact details, since an author's id may be an address. */
export async function nameForIdentity(name: string): Promise<string> {
  const safe = replaceFindings(name, findAll(name, SECRET_RULES));
  return replaceFindings(safe, await findWithSecretlint(safe));
}

/** Text as it goes into the hash of a row that has no id. It may still hold secrets, so it is never stored. */
export async function textForIdentity(text: string): Promise<string> {
  const safe = await nameForIdentity(text);
  return replaceFindings(safe, findAll(safe, CONTACT_RULES));
}
