import { Socket } from "node:net";
import type { Transporter } from "nodemailer";
import type { ConfigOf } from "../../../core/config/notices.ts";
import { blocked, codeOf, messageOf } from "../../../core/errors.ts";
import type { Destination } from "../../../core/ports/destination.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { count, oneLine } from "../../../core/text.ts";
import { checkWriteGuard } from "../../../system/write-guard.ts";
import { headline, PLAIN, renderNotice } from "../text.ts";
import { connectionOptions } from "./connection.ts";

const LONGEST_SUBJECT = 150;

type Fault = readonly [what: string, cure: string];

const UNREACHABLE: Fault = ["did not answer", "Check its host and port, and whether it wants smtp:// or smtps://."];
const UNTRUSTED: Fault = ["has a certificate that is not trusted", "For a private authority, set NODE_EXTRA_CA_CERTS."];
/** By nodemailer's error code. */
const FAULTS: Partial<Record<string, Fault>> = {
  EAUTH: ["refused the login", "Check the user name and the password."],
  ETLS: ["did not start TLS", "A login or a non-public notice needs it. Try smtps://, or port 587."],
  EENVELOPE: ["refused the sender or the recipients", "Check `from` and `to`, and whether it wants a login."],
  EMESSAGE: ["refused the mail", "Its log says why."],
};

/** Plain-text mail over SMTP. */
export function emailDestination(config: ConfigOf<"email">, { env, signal }: Surroundings): Destination {
  const { url_env } = config;
  const to = [config.to].flat();
  const [from = ""] = config.from ? [config.from] : to;

  async function withServer<Result>(use: (transport: Transporter) => Promise<Result>): Promise<Result> {
    const options = connectionOptions(config, env);
    // With a socket of our own, Ctrl-C ends the talk with a server that hangs.
    const transport = (await import("nodemailer")).createTransport({ ...options, socket: new Socket({ signal }) });
    return use(transport)
      .catch((error: unknown) => rethrow(url_env, error, signal))
      .finally(() => transport.close());
  }

  return {
    async send(notice) {
      const mail = {
        from: { name: "Hearsay", address: from },
        to,
        subject: oneLine(headline(notice), LONGEST_SUBJECT),
        text: renderNotice(notice, PLAIN),
        // Many mailboxes drop a second mail with the same id.
        messageId: `<${notice.id}@${from.split("@")[1]}>`,
        headers: { "Auto-Submitted": "auto-generated" },
      };
      await checkWriteGuard(signal);
      const { rejected = [] } = await withServer((transport) => transport.sendMail(mail));
      return rejected.length > 0
        ? `The server refused ${rejected.length} of ${count(to.length, "recipient")}.`
        : undefined;
    },
    async examine() {
      await withServer((transport) => transport.verify());
      return `The mail server at $${url_env} takes the connection, and the login if there is one.`;
    },
  };
}

function rethrow(variable: string, error: unknown, signal: AbortSignal): never {
  signal.throwIfAborted();
  const [what, cure] = /certificate/i.test(messageOf(error)) ? UNTRUSTED : (FAULTS[codeOf(error) ?? ""] ?? UNREACHABLE);
  const status = error instanceof Error && "responseCode" in error ? ` (${Number(error.responseCode)})` : "";
  throw blocked("mail_failed", `The mail server at $${variable} ${what}${status}.`, cure);
}
