import { describe, expect, it } from "vitest";
import { type Mapping, parseColumnMap } from "../../src/adapters/files/index.ts";
import { workbook } from "./archives.ts";
import { read } from "./read.ts";

async function readTable(content: string | Buffer, ...pairs: string[]) {
  const mappings: Mapping[] = [];
  const onMapping = (mapping: Mapping) => mappings.push(mapping);
  const result = await read(content, { timezone: "Asia/Taipei", map: parseColumnMap(pairs), onMapping });
  return {
    ...result,
    mappings,
    columns: mappings[0]?.columns.map(({ field, column, by }) => `${field}=${column} ${by}`),
  };
}

const SURVEY = [
  "Response No;Sent;Your name;Plan;Q1;Q2",
  "1;01.03.2026 10:00;Ann Lee;Team plan for schools;Sync stalls at the end, every time;More colours",
  "2;13.03.2026 11:00;Bo Chen;Team plan for schools;;",
  "3;14.03.2026 12:00;Cy Roe;Team plan for schools;The export is an empty file;",
].join("\n");

describe("a table with no known name", () => {
  it.each(["", "Feedback\n\n", "Spring survey;;;;;\nExported;2026-03-20;;;;\n"])(
    "is guessed under %j",
    async (title) => {
      const { columns, items, skipped, mappings } = await readTable(title + SURVEY);
      expect(columns).toEqual([
        "author=Your name guess",
        "source_id=Response No guess",
        "created_at=Sent guess",
        "body=Q1 guess",
      ]);
      expect(items).toMatchObject([{ author: "Ann Lee", created_at: "2026-03-01T02:00:00.000Z" }, { source_id: "3" }]);
      expect([skipped, mappings.length, mappings[0]?.unused]).toEqual([1, 1, ["Plan", "Q2"]]);
    },
  );

  it.each([
    ["甲\t乙\n王小明\t匯出的檔案是空的", "匯出的檔案是空的"],
    ["Comments,Q\n3,It will not start at all", "It will not start at all"],
    ["What would you change?\nLess noise, please", "Less noise, please"],
  ])("finds the text in %j", async (csv, body) => {
    expect((await readTable(csv)).bodies).toEqual([body]);
  });

  it("is guessed inside a Markdown code block", async () => {
    expect((await readTable(`\`\`\`csv\n${SURVEY}\n\`\`\`\n`)).items).toEqual((await readTable(SURVEY)).items);
  });

  it("takes a number for a date only under a name that suggests one", async () => {
    const { columns } = await readTable("Spent,Received,Q\n45000,46082.75,It will not start");
    expect(columns).toEqual(["created_at=Received guess", "body=Q guess"]);
  });

  it("does not take the first row of data for a header", async () => {
    await expect(read("1,It will not start\n2,It will not stop")).rejects.toMatchObject({ code: "no_text_column" });
  });
});

describe("--map", () => {
  it("chooses, joins and drops columns", async () => {
    const { items } = await readTable(SURVEY, "body=q1", "body=Q2", "author=");
    expect(items[0]?.body).toBe("Sync stalls at the end, every time\n\nMore colours");
    expect(items[0]).not.toHaveProperty("author");
  });

  it("overrules known names", async () => {
    const { items } = await readTable("text,title,kind\nours,theirs,odd", "body=title", "kind=");
    expect(items).toMatchObject([{ title: "", body: "theirs" }]);
  });

  it.each([
    [SURVEY, "body=Q9"],
    [SURVEY, "colour=Q1"],
    [SURVEY, "body"],
    ['[{"a": "b"}]', "body=a"],
  ])("refuses what it cannot apply %#", async (content, pair) => {
    await expect(readTable(content, pair)).rejects.toMatchObject({ code: "map_invalid" });
  });
});

describe("xlsx", () => {
  it("reads each sheet of feedback, with exact ids, local dates and row numbers", async () => {
    const { items, rejected, mappings } = await readTable(
      workbook({
        Notes: [["Fill in one row for each call"]],
        March: [
          ["Calls"],
          [],
          ["ID", "Date", "Feedback"],
          [9007199254740993n, { serial: 46082.75 }, "a\nb"],
          [2n, "soon", "c"],
        ],
        April: [["Text"], ["d"]],
      }),
    );
    expect(items).toMatchObject([
      { source_id: "9007199254740993", created_at: "2026-03-01T10:00:00.000Z", body: "a\nb" },
      { body: "d" },
    ]);
    expect(rejected).toEqual([expect.stringMatching(/^f\/March:5: /)]);
    expect(mappings[0]).toEqual({ file: "f/Notes", columns: [], unused: [] });
  });

  it("guesses columns as in CSV", async () => {
    const sheet = SURVEY.split("\n").map((line) => line.split(";"));
    expect((await readTable(workbook({ sheet }))).items).toEqual((await readTable(SURVEY)).items);
  });

  it("refuses a sheet whose corner is too far away", async () => {
    const sheet = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>';
    await expect(read(workbook({ sheet }))).rejects.toMatchObject({ code: "file_too_large" });
  });
});
