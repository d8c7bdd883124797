import { strToU8, zipSync } from "fflate";

/** Anything but a string is saved as JSON. */
export function zip(files: Record<string, unknown>) {
  const entries = Object.entries(files).map(([path, content]) => [
    path,
    strToU8(typeof content === "string" ? content : JSON.stringify(content)),
  ]);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}

/** A bigint is a plain number, and `{ serial }` a date. */
type Cell = string | bigint | { serial: number };

function cellXml(cell: Cell, address: string) {
  if (typeof cell === "string") return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  return typeof cell === "bigint"
    ? `<c r="${address}"><v>${cell}</v></c>`
    : `<c r="${address}" s="1"><v>${cell.serial}</v></c>`;
}

/** A sheet is its rows, or their XML. */
export function workbook(sheets: Record<string, Cell[][] | string>) {
  const each = (xml: (name: string, index: number) => string) => Object.keys(sheets).map(xml).join("");
  const rowXml = (cells: Cell[], row: number) =>
    `<row r="${row + 1}">${cells.map((cell, column) => cellXml(cell, `${"ABCDEFGH"[column]}${row + 1}`)).join("")}</row>`;
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  return zip({
    "xl/workbook.xml": `<workbook xmlns:r="${type}"><sheets>${each((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="s${i}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((_, i) => `<Relationship Id="s${i}" Type="${type}/worksheet" Target="worksheets/sheet${i}.xml"/>`)}<Relationship Id="t" Type="${type}/styles" Target="styles.xml"/></Relationships>`,
    "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      Object.values(sheets).map((rows, i) => [
        `xl/worksheets/sheet${i}.xml`,
        `<worksheet><sheetData>${typeof rows === "string" ? rows : rows.map(rowXml).join("")}</sheetData></worksheet>`,
      ]),
    ),
  });
}
