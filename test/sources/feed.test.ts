import iconv from "iconv-lite";
import { expect, onTestFinished, test } from "vitest";
import { decodeXml } from "../../src/adapters/sources/feed/xml.ts";
import { standIn } from "../support/stand-in.ts";
import { sourceContract } from "./contract.ts";
import { readOnce, sourceOf } from "./read-once.ts";

const rss = (items: string) => `<?xml version="1.0"?>\n<rss version="2.0"><channel>${items}</channel></rss>`;
const numbered = (...ids: number[]) => rss(ids.map((id) => `<item><guid>${id}</guid><title>a</title></item>`).join(""));

await sourceContract("feed", async () => {
  const texts: string[] = [];
  const state = { access: "granted", hook: undefined, throttles: 0 };
  const server = await standIn(async () => {
    await state.hook?.(server.requests.length);
    if (state.throttles-- > 0) return { status: 429, headers: { "retry-after": "0" } };
    const items = texts.map((text, id) => `<item><guid>${id}</guid><description>${text}</description></item>`);
    return state.access === "denied" ? { status: 403 } : { body: rss(state.access === "blank" ? "" : items.join("")) };
  });
  return {
    config: { kind: "feed", url: `${server.url}/feed`, token_env: "FEED_TOKEN" },
    env: { FEED_TOKEN: "made-up-token" },
    post: (text) => String(texts.push(text) - 1),
    edit: (id, text) => void texts.splice(Number(id), 1, text),
    onRequest: (hook) => void Object.assign(state, { hook }),
    setAccess: (access) => void Object.assign(state, { access }),
    hasBlankAnswers: true,
    throttleOnce: () => void Object.assign(state, { throttles: 1 }),
    close: server.close,
  };
});

async function serving(body: string) {
  const feed = { body };
  const server = await standIn(({ headers }) => {
    const etag = `"${Buffer.from(feed.body).reduce((sum, byte) => sum + byte, 0)}"`;
    return headers["if-none-match"] === etag ? { status: 304 } : { body: feed.body, headers: { etag } };
  });
  onTestFinished(server.close);
  const source = sourceOf({ kind: "feed", url: `${server.url}/feed?key=made-up` });
  return { ...server, feed, source, read: (memory) => readOnce(source, memory) };
}

test("RSS 2.0 keeps the whole text, the author, labels and attachments, and fetches nothing else", async () => {
  const { read, url, requests } = await serving(
    rss(`<item><title>R&amp;D &#x58DE; a &lt; b</title><link>/t/1?a=1&copy=2</link><guid isPermaLink="false">007</guid>
      <description>Short</description><content:encoded><![CDATA[<p>Run <code>a &amp;&amp; b</code></p>]]></content:encoded>
      <author>mei@example.test (Mei)</author><category>bug</category><enclosure url="/a.png"/>
      <pubDate>Tue, 03 Mar 2026 09:00:00 CST</pubDate></item>
      <item><description>One<br>Two</description><pubDate>soon</pubDate></item>`),
  );
  const { items } = await read();
  expect(items).toMatchObject([
    {
      source_id: "007",
      source_url: `${url}/t/1?a=1&copy=2`,
      title: "R&D 壞 a < b",
      body: "Run `a && b`",
      author: "Mei",
      labels: ["bug"],
      evidence: [`${url}/a.png`],
      created_at: "2026-03-03T15:00:00.000Z",
      visibility: "private",
    },
    { body: "One\nTwo", source_id: expect.stringMatching(/^\w{32}$/) },
  ]);
  expect([requests.length, JSON.stringify(items).includes("made-up")]).toEqual([1, false]);
});

test.each(["Mei <mei@example.test>", "Mei (mei@example.test)", "renovate[bot]"])(
  "the RSS author %s is kept as written, which is how `signal forget --author` knows them",
  async (author) => {
    const { read } = await serving(rss(`<item><title>a</title><author><![CDATA[${author}]]></author></item>`));
    expect((await read()).items).toMatchObject([{ author }]);
  },
);

test("text that only looks like markup is kept", async () => {
  const title = "<!-- a comment --> and <rdf:Seq> are lost";
  const { read } = await serving(
    rss(`<item><title><![CDATA[${title}]]></title><description><p>Type &lt;name&gt;</p></description></item>`),
  );
  expect((await read()).items).toMatchObject([{ title, body: "Type <name>" }]);
});

test("RSS 1.0 has its items beside the channel", async () => {
  const { read } = await serving(`<rdf:RDF><channel><title>All</title></channel><item rdf:about="urn:1">
    <title>Crash</title><dc:creator>Ana</dc:creator><dc:date>2026-03-03T09:00:00+08:00</dc:date></item></rdf:RDF>`);
  expect((await read()).items).toMatchObject([
    { source_id: "urn:1", title: "Crash", author: "Ana", created_at: "2026-03-03T01:00:00.000Z" },
  ]);
  expect((await read({ since: "2026-04-01" })).items).toEqual([]);
});

test("RSS 1.0 keeps an item that its table of contents omits", async () => {
  const { read } = await serving(`<rdf:RDF><channel><items><rdf:Seq><rdf:li rdf:resource="urn:1"/></rdf:Seq></items>
    </channel><item rdf:about="urn:1"><title>a</title></item><item rdf:about="urn:2"><title>b</title></item></rdf:RDF>`);
  expect((await read()).items).toMatchObject([{ source_id: "urn:1" }, { source_id: "urn:2" }]);
});

test("an Atom entry may quote RSS", async () => {
  const text = 'It writes <rss version="2.0"> twice';
  const { read } = await serving(`<feed><entry><id>1</id><content><![CDATA[${text}]]></content></entry></feed>`);
  expect((await read()).items).toMatchObject([{ body: text }]);
});

test.each(["", "a:"])("Atom with the prefix '%s' has text, HTML and XHTML", async (prefix) => {
  const atom = `<feed xml:base="https://forum.example.test/t/"><author><name>Site</name></author>
    <entry><id>1</id><link rel="self" href="x"/><link href="1"/><title>Use &lt;b&gt;</title><category term="bug"/>
      <content type="html">&lt;p&gt;a &amp;lt; b&lt;/p&gt;</content><updated>2026-03-03T09:00:00Z</updated></entry>
    <entry><id>2</id><author><name>Ana</name></author><summary>Short</summary>
      <content type="xhtml"><div><p>One <em>two</em> &lt;three&gt;</p></div></content></entry></feed>`;
  const { read } = await serving(atom.replace(/<\/?/g, `$&${prefix}`));
  expect((await read()).items).toMatchObject([
    { title: "Use <b>", body: "a < b", author: "Site", labels: ["bug"], source_url: "https://forum.example.test/t/1" },
    { body: "One two <three>", author: "Ana" },
  ]);
});

test.each([
  ["big5", '<?xml version="1.0" encoding="Big5"?><a>匯出壞了</a>', "text/xml; charset=utf-8"],
  ["shift_jis", "<a>壊れた</a>", "text/xml; charset=Shift_JIS"],
  ["windows-1252", "<?xml version='1.0' encoding='ISO-8859-1'?><a>“café”</a>", null],
  ["utf-16", "<a>壞</a>", null],
  ["utf-16be", "<a>壞</a>", null],
  ["utf-8", "<a>壞</a>", "text/xml; charset=iso-8859-1"],
])("a feed in %s is decoded", (encoding, text, contentType) => {
  expect(decodeXml(iconv.encode(text, encoding), contentType)).toBe(text);
});

test("an entry that drops off is kept, and a feed that has wholly turned over is a gap once", async () => {
  const { read, feed } = await serving(numbered(1, 2));
  const first = await read();
  expect(await read(first)).toMatchObject({ items: [], isComplete: true });
  feed.body = numbered(2, 3);
  const second = await read({ ...first, sweep: true });
  expect(second).toMatchObject({ deleted: [], isComplete: true });
  feed.body = numbered(8, 9);
  const third = await read(second);
  expect(third).toMatchObject({ items: [{}, {}], gaps: [expect.stringContaining("come and gone")], isComplete: false });
  expect((await read(third)).isComplete).toBe(true);
});

test.each([
  ["a sign-in page", "<!doctype html><html><body>Sign in</body></html>", /not an RSS or Atom feed/],
  ["nothing", "", /not an RSS or Atom feed/],
  ["half a feed", numbered(1, 2).slice(0, -23), /cut short/],
  ["deep nesting", rss("<a>".repeat(50_000)), /nested/],
])("%s is refused", async (_, body, message) => {
  const { read, source } = await serving(body);
  await expect(read()).rejects.toThrow(message);
  expect(await source.examine()).toMatchObject([{ result: "problem" }]);
});

test("a document's own entities are not expanded", async () => {
  const { read } = await serving(
    '<!DOCTYPE rss [<!ENTITY a "aaaa">]><rss><channel><item><title>&a;</title></item></channel></rss>',
  );
  expect((await read()).items).toMatchObject([{ title: "&a;" }]);
});
