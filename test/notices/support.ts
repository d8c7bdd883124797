import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import PostalMime, { type Email } from "postal-mime";
import { SMTPServer, type SMTPServerOptions } from "smtp-server";
import { onTestFinished, vi } from "vitest";
import type { Notice } from "../../src/core/records/notice.ts";
import { type StandInAnswer, standIn } from "../support/stand-in.ts";

export const SECRET_PATH = "/hooks/T0/zq81secretpath";
export const WEBHOOK = { kind: "webhook", url_env: "NOTICE_URL" } as const;

/** A receiver of webhooks, whose URL is in `variable`. It gives each of `answers` once, and then a 200. */
export async function hook(variable: string = WEBHOOK.url_env) {
  const answers: Array<() => StandInAnswer | Promise<StandInAnswer>> = [];
  const server = await standIn(() => answers.shift()?.() ?? {});
  onTestFinished(server.close);
  vi.stubEnv(variable, server.url + SECRET_PATH);
  const posts = () => server.requests.filter(({ method }) => method === "POST");
  let read = 0;
  return {
    ...server,
    answers,
    posts,
    /** The notices that have come since the last call. */
    news(): Array<Notice & { text: string }> {
      const fresh = posts().slice(read);
      read += fresh.length;
      return fresh.map(({ body }) => JSON.parse(body));
    },
  };
}

/** Each listed item, as "kind subject". */
export const listed = (notices: Notice[]) =>
  notices.map(({ sections }) =>
    sections.flatMap(({ kind, items }) => items.map(({ subject }) => `${kind} ${subject}`)),
  );

/** A real SMTP server, which takes the login `ada` with `PASSWORD`, or none. */
export async function mailServer(options: SMTPServerOptions = {}) {
  const mails: Array<Email & { recipients: string[] }> = [];
  const logins: string[] = [];
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    logger: false,
    onAuth({ username = "", password }, _, done) {
      logins.push(username);
      done(password === PASSWORD ? null : new Error(`${password} is wrong`), { user: username });
    },
    async onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      mails.push({ ...(await PostalMime.parse(await buffer(stream))), recipients });
      done();
    },
    ...options,
  });
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise<void>((closed) => server.close(closed));
  onTestFinished(close);
  return { host: `127.0.0.1:${(server.server.address() as AddressInfo).port}`, mails, logins, close };
}

export const PASSWORD = "p@ss/zq81secret";

export const report = (source_id: string, title: string, more: object = {}) => ({
  source: "forum",
  source_id,
  author: `user-${source_id}`,
  title,
  body: `Bug: ${title}.`,
  kind: "bug_candidate",
  visibility: "public",
  ...more,
});
