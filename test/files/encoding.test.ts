import { tmpdir } from "node:os";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { read, readPath } from "./read.ts";

describe("encodings", () => {
  it.each(["utf-8", "utf-16le", "utf-16be"].flatMap((name) => [true, false].map((addBOM) => ({ name, addBOM }))))(
    "reads $name, with a mark: $addBOM",
    async ({ name, addBOM }) => {
      const body = "一直當機 é 😀";
      for (const content of [`id,text\r\n1,${body}`, JSON.stringify([{ body }])]) {
        expect((await read(iconv.encode(content, name, { addBOM }))).bodies).toEqual([body]);
      }
    },
  );

  it.each([
    ["windows-1252", "The café’s “menu” costs €5"],
    ["windows-1252", "Größe ändern schlägt fehl"],
    ["windows-1252", "A configuração não é guardada"],
    ["windows-1250", "Příliš dlouhé načítání, aplikace se při spuštění často zavře a uložené změny zmizí. ".repeat(3)],
    ["windows-1251", "Приложение закрывается после обновления"],
    ["big5", "深色模式重新啟動後不見了"],
    ["big5", "匯出失敗"],
    ["gb18030", "深色模式重启后不见了"],
    ["shift_jis", "再起動するとテーマが戻ります"],
    ["shift_jis", "エラー"],
    ["euc-jp", "再起動するとテーマが戻ります"],
    ["euc-kr", "다시 시작하면 테마가 사라집니다"],
  ])("reads %s: %s", async (encoding, body) => {
    expect(await read(iconv.encode(`id,text\n1,"${body}"\n`, encoding))).toMatchObject({ bodies: [body], encoding });
  });

  it("finds an accent that comes late in the file", async () => {
    const content = `id,text\n${`1,${"plain ".repeat(200)}\n`.repeat(500)}2,café\n`;
    expect((await read(iconv.encode(content, "windows-1252"))).bodies.at(-1)).toBe("café");
  });

  it.each([
    ["is ASCII for its first megabyte", "plain "],
    ["is ASCII for all that the detector reads", "plain ".repeat(14)],
    ["has a character across the end of what the detector reads", "深".repeat(28)],
  ])("reads UTF-8 that %s", async (_, words) => {
    const { bodies, encoding } = await read(`id,text\n\n${`1,${words.repeat(1000)}\n`.repeat(200)}2,深色\n`);
    expect([bodies.at(-1), encoding]).toEqual(["深色", "utf-8"]);
  });

  it("reads the encoding that is named, such as UTF-8 with a line of another in it", async () => {
    const content = Buffer.concat([Buffer.from("id,text\n1,深色\n"), Buffer.from("2,café\n", "latin1")]);
    expect(await read(content, { encoding: "UTF-8" })).toMatchObject({
      bodies: ["深色", "caf\ufffd"],
      encoding: "utf-8",
    });
    expect((await read(content, { encoding: "latin1" })).bodies.at(-1)).toBe("café");
  });

  it.each(["klingon", "constructor", " "])("refuses the encoding %j", async (encoding) => {
    await expect(read("text\na", { encoding })).rejects.toMatchObject({ kind: "invalid", code: "encoding_unknown" });
  });

  it("keeps characters and line ends that span two reads", async () => {
    const body = "深\n".repeat(300_000);
    expect((await read(`id,text\r\n1,"${body.replaceAll("\n", "\r\n")}"`)).bodies).toEqual([body]);
  });
});

it.each([
  ["starts like a bitmap", "BMW model,text\ni3,Café\n", "Café"],
  ["has colour codes", "id,text\n1,\x1b[31mFailed\x1b[0m\n", "Failed"],
])("a table that %s is text", async (_, table, words) => {
  expect(JSON.stringify(await read(table))).toContain(words);
});

describe("a file that is unreadable as a whole", () => {
  it.each([
    ["file_not_found", () => readPath(`${tmpdir()}/no/such/file`)],
    ["file_unreadable", () => readPath(tmpdir())],
    ["file_empty", () => read(" \n")],
    ["file_not_text", () => read(gzipSync("id,text\n1,a"))],
    ["file_not_text", () => read(Buffer.from(Array.from({ length: 999 }, (_, index) => index * 7)))],
    ["no_text_column", () => read("id,stars\n1,5")],
    ["no_text_column", () => read('[{"id": 1}]')],
    ["format_unknown", () => read("<html><body>Sign in, please</body></html>")],
  ])("throws %s", async (code, attempt) => {
    await expect(attempt()).rejects.toMatchObject({ kind: "invalid", code, message: expect.stringMatching(/\bf\b/) });
  });
});
