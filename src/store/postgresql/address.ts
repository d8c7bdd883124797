import { invalid, messageOf } from "../../core/errors.ts";

export interface Address {
  url: string;
  /** The server and the database, with no user or password. */
  name: string;
  /** What went wrong, less the password. */
  reason(error: unknown): string;
}

export function parseAddress(url: string): Address {
  // A URL for a Unix socket may have a user and no host, which only PostgreSQL's clients accept.
  const whole = url.replace(/^([^/]*\/\/[^/]*@)\//, "$1localhost/");
  const parsed = /^postgres(ql)?:\/\//.test(url) && URL.canParse(whole) ? new URL(whole) : undefined;
  // With a bare / ? or # in it, a password is read as a port and a path.
  if (!parsed || `${parsed.pathname}${parsed.hash}`.includes("@") || /^\?[^=]*@/.test(parsed.search)) {
    throw invalid(
      "invalid_database_url",
      "The database's URL is not a PostgreSQL URL. It is not shown, since it may hold a password.",
      "Write the URL, in HEARSAY_DATABASE_URL or after --to, as postgresql://USER:PASSWORD@HOST:5432/DATABASE, and percent-encode any / ? # or % in the password.",
    );
  }
  const secrets = [parsed.password, decoded(parsed.password), parsed.searchParams.get("password") ?? ""];
  return {
    url,
    name: `${parsed.searchParams.get("host") ?? parsed.host}${parsed.pathname}`,
    reason: (error) =>
      secrets.filter(Boolean).reduce((text, secret) => text.replaceAll(secret, "[password]"), firstMessage(error)),
  };
}

/** A host with several addresses fails with one error for each, and no message of its own. */
function firstMessage(error: unknown): string {
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
