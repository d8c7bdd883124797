import { randomBytes } from "node:crypto";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { createTransport } from "nodemailer";
import { Webhook } from "standardwebhooks";
import { describe, expect, test, vi } from "vitest";
import { connectionOptions } from "../../src/adapters/notices/email/connection.ts";
import { createDestination } from "../../src/adapters/notices/index.ts";
import { PLAIN, renderNotice } from "../../src/adapters/notices/text.ts";
import { realSurroundings } from "../../src/adapters/sources/configured.ts";
import { type ConfigOf, type DestinationConfig, NoticesConfig } from "../../src/core/config/notices.ts";
import type { HearsayError } from "../../src/core/errors.ts";
import type { Notice } from "../../src/core/records/notice.ts";
import { withWriteGuard } from "../../src/system/write-guard.ts";
import { hook, mailServer, PASSWORD, SECRET_PATH } from "./support.ts";

const LINK = "https://forge.example/acme/notes/issues/7";
const HOSTILE =
  "@everyone <!channel> <@123> [free](https://evil.example) evil.example <b>x</b> **y**\r\nBcc: eve@evil.example";

function noticeOf(titles: string[]): Notice {
  const items = titles.map((title) => ({ subject: "c-1", title, why: title, url: LINK, command: "hearsay inbox" }));
  const sections = [{ kind: "decide", heading: "Problems", count: items.length, items }];
  const head = { id: "n-1", type: "waiting", timestamp: "2026-10-20T09:00:00.000Z", project: "notes" } as const;
  return { ...head, summary: "problems to decide on", urgent: false, sections, note: null };
}

const configOf = (config: object) =>
  NoticesConfig.parse([{ url_env: "NOTICE_URL", ...config }])[0] as DestinationConfig;
const open = (config: object, signal = new AbortController().signal) =>
  createDestination(configOf(config), realSurroundings(".", signal));
const failureOf = (attempt: Promise<unknown>) =>
  attempt.then(
    () => "it did not fail",
    ({ code, message, hint }: HearsayError) => `${code}: ${message} ${hint}`,
  );

async function overHttp(field: string) {
  const server = await hook();
  return {
    texts: () => server.posts().map(({ body }): string => JSON.parse(body)[field]),
    refuse: () => void server.answers.push(() => ({ status: 404, body: `Cannot POST ${SECRET_PATH}` })),
    close: server.close,
  };
}

async function overSmtp() {
  const { host, mails, close } = await mailServer();
  vi.stubEnv("NOTICE_URL", `smtp://ada:${encodeURIComponent(PASSWORD)}@${host}`);
  return {
    texts: () => mails.map(({ text = "" }) => text),
    refuse: () => void vi.stubEnv("NOTICE_URL", `smtp://ada:zq81secret@${host}`),
    close,
  };
}

/** Every kind of destination, with the service that it is tried on. A new kind does not compile without a line here. */
const KINDS: Record<
  DestinationConfig["kind"],
  { start(): ReturnType<typeof overSmtp | typeof overHttp>; keys?: object; limit?: number }
> = {
  webhook: { start: () => overHttp("text") },
  slack: { start: () => overHttp("text"), limit: 4000 },
  discord: { start: () => overHttp("content"), limit: 2000 },
  email: { start: overSmtp, keys: { to: "team@example.com" } },
};

describe.each(Object.entries(KINDS))("the contract of a destination: %s", (kind, { start, keys, limit }) => {
  const config = { kind, ...keys };

  test("checking posts nothing, and a notice is one message with its link and command", async () => {
    const service = await start();
    await open(config).examine();
    expect(service.texts()).toEqual([]);
    await open(config).send(noticeOf(["匯出 fails 🙂"]));
    expect(service.texts()).toHaveLength(1);
    for (const part of ["匯出 fails 🙂", LINK, "hearsay inbox"]) expect(service.texts()[0]).toContain(part);
  });

  test("someone's text makes no mention, link or tag, and too much of it is cut and counted", async () => {
    const service = await start();
    await open(config).send(noticeOf(Array(20).fill(HOSTILE.replace(/\s+/g, " "))));
    const [text = ""] = service.texts();
    expect(text).not.toMatch(/@everyone|<!channel|<@|\]\(|evil\.example|<b>/);
    if (limit) expect([text.length <= limit, text]).toEqual([true, expect.stringMatching(/and \d+ more$/)]);
  });

  test("nothing is sent once the door has closed", async () => {
    const service = await start();
    const signal = withWriteGuard(new AbortController().signal, () => Promise.reject(new Error("Notices are paused.")));
    expect(await failureOf(open(config, signal).send(noticeOf(["A"])))).toContain("paused");
    expect(service.texts()).toEqual([]);
  });

  test("each failure names the variable, and never its value", async () => {
    const service = await start();
    const send = () => failureOf(open(config).send(noticeOf(["A"])));
    service.refuse();
    const failures = [await send()];
    await service.close();
    failures.push(await send(), await failureOf(open(config).examine()));
    for (const value of ["", "zq81secret", "ftp://127.0.0.1/zq81secret"]) {
      vi.stubEnv("NOTICE_URL", value);
      failures.push(await send());
    }
    for (const failure of failures) {
      expect(failure).toContain("NOTICE_URL");
      expect(failure).not.toMatch(/zq81|127\.0\.0\.1/);
    }
  });
});

test("a webhook is signed only with a secret, as the Standard Webhooks library checks it", async () => {
  const server = await hook();
  await open({ kind: "webhook" }).send(noticeOf(["A"]));
  expect(server.posts()[0]?.headers).toMatchObject({ "webhook-id": "n-1", "content-type": "application/json" });
  expect(server.posts()[0]?.headers).not.toHaveProperty("webhook-signature");

  const signed = open({ kind: "webhook", secret_env: "NOTICE_SECRET" });
  expect(await failureOf(signed.send(noticeOf(["A"])))).toContain("NOTICE_SECRET is not set");
  for (const secret of [`whsec_${randomBytes(24).toString("base64")}`, "any words"]) {
    vi.stubEnv("NOTICE_SECRET", secret);
    await signed.send(noticeOf(["匯出"]));
    const { body = "", headers } = server.posts().at(-1) ?? {};
    const receiver = new Webhook(secret, secret.startsWith("whsec_") ? {} : { format: "raw" });
    expect(receiver.verify(body, headers as Record<string, string>)).toMatchObject(noticeOf(["匯出"]));
  }
  expect(server.posts()).toHaveLength(3);
});

test("a redirect is not followed, and a login in the URL becomes a header", async () => {
  const server = await hook();
  vi.stubEnv("NOTICE_URL", server.url.replace("//", "//ada:p%40ss@"));
  server.answers.push(() => ({ status: 307, headers: { location: `${server.url}/other` } }));
  expect(await failureOf(open({ kind: "webhook" }).send(noticeOf(["A"])))).toContain("follows no redirect");
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([`Basic ${btoa("ada:p@ss")}`]);
});

test("the chats are told to format, ping and unfurl nothing of someone's text", async () => {
  const server = await hook();
  const titles = ["# big", "- `a` ~~b~~ _c_ **d**", "1. > [e](f) \\"];
  for (const kind of ["slack", "discord"]) await open({ kind }).send(noticeOf(titles));
  const [slack, discord] = server.posts().map(({ body }) => JSON.parse(body));
  expect(slack).toMatchObject({ mrkdwn: false, unfurl_links: false });
  expect(discord).toMatchObject({ allowed_mentions: { parse: [] }, flags: 4 });
  expect(server.posts()[1]?.url.search).toBe("?wait=true");
  const html = new MarkdownIt().render(discord.content).replaceAll("\u200b", "");
  for (const title of titles) expect(html).toContain(`\n${title.replace(">", "&gt;")}\n`);
});

test("a message keeps to any limit, and lists or counts every item", () => {
  const titles = fc.array(fc.string({ unit: "grapheme", maxLength: 120 }), { maxLength: 20 });
  const property = fc.property(titles, fc.integer({ min: 1500, max: 4000 }), (some, limit) => {
    const text = renderNotice(noticeOf(some), { ...PLAIN, limit });
    expect(text.length).toBeLessThanOrEqual(limit);
    expect(text.split(LINK).length - 1 + Number(/• and (\d+) more$/.exec(text)?.[1] ?? 0)).toBe(some.length);
  });
  fc.assert(property, { seed: 17, numRuns: 40 });
});

test("a mail is plain text for the configured readers alone, and says when the server refuses one", async () => {
  const { host, mails, logins } = await mailServer({
    onRcptTo: ({ address }, _, done) => done(address.startsWith("gone") ? new Error("No such user") : null),
  });
  vi.stubEnv("NOTICE_URL", `smtp://ada@${host}`);
  vi.stubEnv("MAIL_PASS", PASSWORD);
  const keys = { from: "bot@example.com", to: ["team@example.com", "gone@example.com"], password_env: "MAIL_PASS" };
  const remark = await open({ kind: "email", ...keys }).send({
    ...noticeOf([HOSTILE]),
    project: "笔记\r\nBcc: eve@evil.example",
  });
  expect([remark, logins]).toEqual(["The server refused 1 of 2 recipients.", ["ada"]]);
  expect(mails).toMatchObject([
    {
      recipients: ["team@example.com"],
      from: { address: "bot@example.com" },
      messageId: "<n-1@example.com>",
      subject: expect.stringContaining("笔记 Bcc:"),
    },
  ]);
  expect([mails[0]?.html, mails[0]?.bcc]).toEqual([undefined, undefined]);
});

test("off loopback, neither a password nor a non-public notice goes without trusted TLS", async () => {
  const plain = await mailServer({ disabledCommands: ["STARTTLS"] });
  const selfSigned = await mailServer();
  /** The rules for another machine's server, tried on one that is here. */
  function asIfRemote({ host }: typeof plain, login: string, keys = {}) {
    const config = configOf({ kind: "email", to: "team@example.com", ...keys }) as ConfigOf<"email">;
    const url = `smtp://${login}${host.replace("127.0.0.1", "mail.example.com")}?ignoreTLS=true`;
    return createTransport({ ...connectionOptions(config, { NOTICE_URL: url }), host: "127.0.0.1" }).verify();
  }
  await expect(asIfRemote(plain, "")).resolves.toBe(true);
  await expect(asIfRemote(plain, "ada:x@")).rejects.toMatchObject({ code: "ETLS" });
  await expect(asIfRemote(plain, "", { clearance: "internal" })).rejects.toMatchObject({ code: "ETLS" });
  await expect(asIfRemote(selfSigned, "ada:x@")).rejects.toThrow(/certificate/);
  expect([...plain.logins, ...selfSigned.logins]).toEqual([]);
});
