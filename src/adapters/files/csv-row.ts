/**
 * - `row`: its cells, and where the next row starts.
 * - `incomplete`: more text is needed to tell.
 * - `stray_quote`: a quote opens a cell, and nothing closes it properly.
 */
export type Split = { type: "row"; cells: string[]; end: number } | { type: "incomplete" } | { type: "stray_quote" };

/**
 * Splits the first row of `text`. It is written here because a streaming CSV library cannot go back to the line
 * after a stray quote, and so loses the rows that the quote swallowed.
 */
export function splitRow(text: string, separator: string, ended: boolean): Split {
  const cells: string[] = [];
  let lineEnd = -1;
  for (let at = 0; ; at++) {
    if (lineEnd < at) lineEnd = endOfLine(text, at);
    if (lineEnd === text.length && !ended) return { type: "incomplete" };

    const open = afterSpaces(text, at);
    const close = text[open] === '"' ? closingQuote(text, open) : undefined;
    const after = close === undefined ? at : afterSpaces(text, close + 1);
    if (close !== undefined && after >= text.length && !ended) return { type: "incomplete" };
    if (close === text.length) return { type: "stray_quote" };

    if (close !== undefined && (after === text.length || text[after] === separator || text[after] === "\n")) {
      cells.push(text.slice(open + 1, close).replaceAll('""', '"'));
      at = after;
    } else {
      if (close !== undefined && close > lineEnd) return { type: "stray_quote" };
      // Quotes inside a cell are text, as in: "Save" does nothing
      const length = text.slice(at, lineEnd).indexOf(separator);
      const end = length < 0 ? lineEnd : at + length;
      const cell = text.slice(at, end);
      if (close !== undefined && close > end) return { type: "stray_quote" };
      cells.push(cell);
      at = end;
    }
    if (text[at] !== separator) return { type: "row", cells, end: at + 1 };
  }
}

function endOfLine(text: string, from: number): number {
  const at = text.indexOf("\n", from);
  return at < 0 ? text.length : at;
}

function afterSpaces(text: string, from: number): number {
  let at = from;
  while (text[at] === " ") at++;
  return at;
}

/** The first quote after `open` that is not doubled, or the end of the text. */
function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at < 0 ? text.length : at;
}

/** The number of cells, not counting empty ones at the end. */
export function filledWidth(cells: string[]): number {
  return cells.findLastIndex((cell) => cell.trim() !== "") + 1;
}
