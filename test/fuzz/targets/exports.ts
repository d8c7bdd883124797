import { dateReader } from "../../../src/adapters/files/dates.ts";
import { parseColumnMap, readFeedbackFile } from "../../../src/adapters/files/index.ts";
import { parseOutput } from "../../../src/adapters/sources/command/lines.ts";
import { parseFeed } from "../../../src/adapters/sources/feed/entries.ts";
import type { History } from "../../../src/stages/evaluation/history.ts";
import { readLinksFile } from "../../../src/stages/evaluation/links-file.ts";
import { workbook, zip } from "../../files/archives.ts";
import { drain, json, NOW, saved, type Targets } from "./target.ts";

const read = (content: string | Buffer): Promise<void> =>
  drain(readFeedbackFile(saved(content), { name: "export", timezone: "UTC" }));
const readBytes = (text: string): Promise<void> => read(Buffer.from(text, "latin1"));
const readDate = dateReader("Europe/Berlin", "dmy");

const CSV =
  'id,title,body,author,created_at,labels\r\n1,Crash,"It says ""no""\nand stops",ada,01/02/2026,"bug, ui"\r\n';
const SLACK = [{ type: "message", user: "U1", ts: "1760000000.0001", thread_ts: "1760000000.0001", text: "<@U1> hi" }];
const SHEET = `<row r="1"><c r="A1" t="inlineStr"><is><t>text</t></is></c><c r="B1" t="inlineStr"><is><t>date</t></is></c></row>
<row r="2"><c r="A2" t="inlineStr"><is><t>It stops</t></is></c><c r="B2" s="1"><v>46000.5</v></c></row>`;
const RECORDS = [
  {
    id: 1,
    title: "Crash",
    body: "It stops",
    author: { name: "ada" },
    created_at: NOW,
    labels: ["bug"],
    url: "https://a.example/1",
  },
  {
    number: 2,
    title: "Slow",
    body: "Very",
    user: { login: "ada" },
    state: "closed",
    labels: [{ name: "bug" }],
    html_url: "https://github.com/a/b/issues/2",
    reactions: { "+1": 2 },
    comments: [{ id: 3, body: "Me too" }],
  },
  {
    source: "x",
    source_id: "3",
    verbatim_excerpt: "Hm",
    environment: { os: "linux" },
    evidence: ["a"],
    visibility: "public",
  },
  {
    id: 4,
    topic_id: 1,
    post_number: 2,
    cooked: "<p>Hi</p>",
    username: "ada",
    reply_to_post_number: 1,
    created_at: NOW,
  },
  { key: "A-1", fields: { summary: "Crash", description: { type: "doc", content: [{ type: "text", text: "x" }] } } },
];
const DISCORD = {
  guild: { id: "1" },
  channel: { id: "2", name: "help" },
  messages: [
    {
      id: "3",
      type: "Reply",
      timestamp: NOW,
      content: "Hi",
      author: { id: "4", name: "ada", roles: [] },
      attachments: [{ url: "https://a.example" }],
      reference: { messageId: "1" },
      reactions: [{ count: 1 }],
    },
  ],
};

function slackExport(day: string): Buffer {
  return zip({
    "channels.json": [{ id: "C1", name: "help" }],
    "users.json": [{ id: "U1" }],
    "help/2026-10-20.json": day,
  });
}

export const exportTargets: Targets = {
  csv: {
    seeds: [
      CSV,
      "sep=;\n# Export\nWhat went wrong?;Datum\nIt stops;25.12.2026 14:00\n",
      "Issue key\tSummary\tIssue id\tDescription\tCreated\tComment\nA-1\tCrash\t1\t{code}x{code}\t20/Oct/26 1:00 PM\t20/Oct/26;ada;Hi\n",
      "AuthorID,Author,Date,Content,Attachments,Reactions\n1,ada,2026-10-20,Hi,,+1 (2)\n",
      "Package Name,Star Rating,Review Title,Review Text,Review Submit Millis Since Epoch\na.b,1,Bad,It stops,1760000000000\n",
    ],
    parse: read,
  },
  json: { seeds: [JSON.stringify({ data: RECORDS.slice(0, 2) }, null, 1), json(DISCORD), json(SLACK)], parse: read },
  "json lines": { seeds: RECORDS.map((record) => `// Export\n${json(record, record)}\n`), parse: read },
  encodings: {
    seeds: [
      Buffer.from(`\ufeff${CSV}`, "utf16le").toString("latin1"),
      `\xef\xbb\xbf${CSV}`,
      "text\nCaf\xe9 ferm\xe9\n",
      "text\n\xd6\xf7\xcc\xe2\xd6\xd8\xd6\xc3\n",
    ],
    parse: readBytes,
  },
  zip: {
    seeds: [slackExport(json(SLACK)), workbook({ a: SHEET })].map((bytes) => bytes.toString("latin1")),
    parse: readBytes,
  },
  "slack export": { seeds: [json(SLACK)], parse: (text) => read(slackExport(text)) },
  xlsx: { seeds: [SHEET], parse: (text) => read(workbook({ a: text })) },
  dates: {
    seeds: [
      NOW,
      "Tue, 20 Oct 2026 1:00 PM +0200 (CEST)",
      "25/12/26",
      "2026年10月20日 下午3:00",
      "46000.5",
      "20261020T120000",
    ],
    parse: readDate,
  },
  "column map": { seeds: ["body=What went wrong?,title=Summary"], parse: (text) => parseColumnMap([text]) },
  "command source": {
    seeds: RECORDS.map((record) =>
      json(record, { hearsay: "deleted", source_id: "1" }, { hearsay: "cursor", cursor: 1 }),
    ),
    parse: (text) => [...parseOutput(text, "scope")],
  },
  feed: {
    seeds: [
      `<?xml version="1.0" encoding="latin1"?><rss><channel><item><guid>https://a.example/1</guid><title>Caf\xe9 &amp;</title><author>a@b.example (Ada)</author><description><![CDATA[<p>Hi</p>]]></description><pubDate>Tue, 20 Oct 2026 12:00 CST</pubDate><enclosure url="/a"/></item></channel></rss>`,
      `<feed xml:base="/b"><entry><id>1</id><link href="a"/><content type="xhtml"><div><a href="x">Hi</a><br/></div></content><updated>${NOW}</updated><category term="bug"/></entry></feed>`,
    ],
    parse: (text) => parseFeed(Buffer.from(text, "latin1"), null, new URL("https://a.example/feed")),
  },
  "links file": {
    seeds: ['a,b\n812,345\n"1,234";#5\n1.0 2.5e+3 https://a.example/1\n'],
    parse: (text) => readLinksFile(saved(text), "links", { named: () => [] } as unknown as History),
  },
};
