import { blocked } from "../../core/errors.ts";

export function readVariable(env: NodeJS.ProcessEnv, name: string): string {
  const value = env[name]?.trim();
  if (value) return value;
  throw blocked("variable_unset", `${name} is not set.`, "Export it, or correct `notices` in hearsay.yaml.");
}

export interface Address {
  /** Without its login. */
  url: URL;
  user: string;
  password: string;
}

/** Reads a URL whose scheme is `scheme` or its secure form, such as http or https. No error quotes the value. */
export function readAddress(env: NodeJS.ProcessEnv, name: string, scheme: "http" | "smtp"): Address {
  const address = parseAddress(readVariable(env, name));
  if (address?.url.hostname && [`${scheme}:`, `${scheme}s:`].includes(address.url.protocol)) return address;
  throw blocked(
    "invalid_address",
    `${name} does not hold a URL that starts with ${scheme}:// or ${scheme}s://.`,
    "Copy it again. In a login, write characters such as @, / and % as %40, %2F and %25.",
  );
}

function parseAddress(text: string): Address | undefined {
  try {
    const url = new URL(text);
    const login = { user: decodeURIComponent(url.username), password: decodeURIComponent(url.password) };
    return { url: Object.assign(url, { username: "", password: "" }), ...login };
  } catch {
    return undefined;
  }
}
