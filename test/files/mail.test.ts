import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { read } from "./read.ts";

function mail(id: string, body: string, headers: Record<string, string> = {}): string {
  const all = {
    From: "Ada <ada@example.com>",
    Subject: "Export fails",
    "Message-ID": `<${id}@example.com>`,
    ...headers,
  };
  return `${Object.entries(all)
    .map(([name, value]) => `${name}: ${value}\n`)
    .join("")}\n${body}\n`;
}
const reply = (id: string, to: string, body: string, headers = {}) =>
  mail(id, body, { Subject: "Re: Export fails", "In-Reply-To": `<${to}@example.com>`, ...headers });
const mbox = (...messages: string[]) =>
  messages.map((message) => `From ada@example.com Thu Dec 10 09:00:00 2026\n${message}\n`).join("");

test("one message reads the same however it was saved, and says nothing of its visibility", async () => {
  const text = mail("1", "The café's PDF is empty.", { Date: "Thu, 10 Dec 2026 03:00:00 CST" });
  const { items } = await read(text);
  expect(items).toMatchObject([
    { source: "mail", author: "Ada", title: "Export fails", created_at: "2026-12-10T09:00:00.000Z" },
  ]);
  expect(items[0]).not.toHaveProperty("visibility");
  const saved = [mbox(text), `\ufeff\n${mbox(text)}`, text.replaceAll("\n", "\r\n"), text.replaceAll("\n", "\r")];
  for (const content of [...saved, iconv.encode(text, "utf-16"), iconv.encode(text, "latin1")]) {
    expect((await read(content)).items).toEqual(items);
  }
});

test("each message has its own charset, and `encoding` is for those that name none", async () => {
  const encoded = (charset: string, body: string, headers = { "Content-Type": `text/plain; charset=${charset}` }) =>
    iconv.encode(mbox(mail(charset, body, headers)), charset);
  const file = [
    encoded("big5", "同步失敗"),
    encoded("koi8-r", "Ошибка"),
    iconv.encode(mbox(mail("3", "同期")), "sjis"),
  ];
  expect((await read(Buffer.concat(file), { encoding: "sjis" })).bodies).toEqual(["同步失敗", "Ошибка", "同期"]);
});

test("any lines survive an mbox", async () => {
  const pieces = [
    "From here",
    ">From there",
    ">>From afar",
    "",
    "Subject: x",
    "From a@b Thu Dec 10 09:00:00 2026",
    "é",
  ];
  let seed = 7;
  const pick = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return pieces[seed % pieces.length];
  };
  const bodies = Array.from({ length: 50 }, () => ["start", ...Array.from({ length: 8 }, pick), "end"].join("\n"));
  const file = mbox(...bodies.map((body, id) => mail(`${id}`, body.replace(/^>*From /gm, ">$&"))));
  expect((await read(file)).bodies).toEqual(bodies);
  expect((await read(mbox(mail("1", "Hi\n\nFrom Monday on it fails")))).bodies).toEqual([
    "Hi\n\nFrom Monday on it fails",
  ]);
});

test("replies find their thread in any order, and a new subject opens another", async () => {
  const { items } = await read(
    mbox(
      reply("3", "2", "Thanks"),
      reply("2", "1", "Which version?"),
      mail("1", "No file appears."),
      reply("4", "3", "Please add one.", { Subject: "Dark theme" }),
      reply("5", "gone", "Same here", { References: "<root@example.com> <gone@example.com>" }),
      reply("6", "root", "And here"),
    ),
  );
  const ids = items.map(({ source_id }) => source_id);
  expect(items.map(({ thread }) => ids.indexOf(thread))).toEqual([2, 2, 2, 3, -1, -1]);
  expect(items[4]?.thread).toBe(items[5]?.thread);
  expect(items.slice(0, 5).map(({ title }) => title)).toEqual(["", "", "Export fails", "Dark theme", "Export fails"]);
});

test.each([
  ["Thanks!\n\nOn 10 Dec 2026, Ada <\nada@example.com> wrote:\n\n> It crashes.", "Thanks!"],
  ["> Which?\n2.1\n> Where?\nLinux", "> Which?\n2.1\n> Where?\nLinux"],
  ["Thanks\n-- \nBo, Crash Labs", "Thanks\n\n> --\n> Bo, Crash Labs"],
  ["Thanks\n\nSent from my iPhone\n\n> It crashes.", "Thanks\n\n> Sent from my iPhone\n> It crashes."],
  ["One\n--\nIt also fails to print.", "One\n--\nIt also fails to print."],
  ["See below\n\nFrom: Ada\nSent: Monday\n\nWhich? 2.1", "See below\n\n> From: Ada\n> Sent: Monday\n> Which? 2.1"],
  ["It prints:\n> Error 42", "It prints:\n\n> Error 42"],
])("a reply keeps its own words: %j", async (text, body) => {
  expect((await read(mbox(mail("1", "It crashes."), reply("2", "1", text)))).bodies[1]).toBe(body);
});

test("HTML becomes text, and a quotation of a message that is not imported is kept", async () => {
  const html = '<p>Still &amp; again<img src="cid:1"></p><blockquote><p>It crashes.</p></blockquote>';
  const { bodies } = await read(reply("2", "1", html, { "Content-Type": "text/html" }));
  expect(bodies).toEqual(["Still & again\n\n> It crashes."]);
});

test("automatic replies and bounces are bots, but not a list's mail or a contact form's", async () => {
  const headers: Array<Record<string, string>> = [
    { "Auto-Submitted": "auto-replied" },
    { From: "MAILER-DAEMON@example.com" },
    { Subject: "Automatic reply: Export fails" },
    { Precedence: "bulk", "Auto-Submitted": "no" },
    { "Auto-Submitted": "auto-generated", "Reply-To": "bo@example.com" },
  ];
  const { items } = await read(mbox(...headers.map((own, id) => mail(`${id}`, "Text", own))));
  expect(items.map(({ author_role }) => author_role)).toEqual(["bot", "bot", "bot", undefined, undefined]);
  expect(items[2]?.title).toBe("Automatic reply");
});

test("a date that cannot be read gives way to the mailbox's, or else rejects only its message", async () => {
  const text = mail("1", "Text", { Date: "01/02/2026 09:00" });
  expect((await read(mbox(text))).items).toMatchObject([{ created_at: "2026-12-10T09:00:00.000Z" }]);
  expect((await read(text)).rejected).toEqual([expect.stringContaining("--date-order")]);
});

test("a broken message is rejected with its line", async () => {
  const cut = mail("2", "Text", { "Content-Type": "multipart/mixed; boundary=b" });
  const { bodies, rejected } = await read(mbox("no headers\n", cut, mail("3", "Whole")));
  expect(bodies).toEqual(["Whole"]);
  expect(rejected).toEqual([expect.stringMatching(/^f:1: .*no From/), expect.stringMatching(/^f:4: .*cut short/)]);
});
