import type { SMTPTransportOptions } from "nodemailer";
import type { ConfigOf } from "../../../core/config/notices.ts";
import { blocked } from "../../../core/errors.ts";
import { isLoopback } from "../../../system/host.ts";
import { readAddress, readVariable } from "../variables.ts";

const TIMEOUT_MS = 15_000;

/**
 * How to reach the mail server. `smtps://` is TLS from the start. Off loopback, `smtp://` upgrades with STARTTLS, and
 * stops without it if there is a login or the mail may hold more than public reports. The URL's query is not read, so
 * nothing in it can loosen this.
 */
export function connectionOptions(config: ConfigOf<"email">, env: NodeJS.ProcessEnv): SMTPTransportOptions {
  const { url_env, password_env, clearance } = config;
  const { url, user, password } = readAddress(env, url_env, "smtp");
  const pass = password_env ? readVariable(env, password_env) : password;
  if (Boolean(user) !== Boolean(pass)) {
    throw blocked(
      "invalid_address",
      `The login for $${url_env} has ${user ? "no password" : "no user name"}.`,
      "Write smtp://user:password@host, or smtp://user@host and set password_env.",
    );
  }
  const secure = url.protocol === "smtps:";
  const isLocal = isLoopback(url.hostname);
  return {
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port || (secure ? 465 : 587)),
    secure,
    // A relay on this machine seldom has a certificate for "localhost", and nothing crosses a network.
    ignoreTLS: isLocal,
    requireTLS: !isLocal && (user !== "" || clearance !== "public"),
    auth: user ? { user, pass } : undefined,
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: 2 * TIMEOUT_MS,
  };
}
