const COLOURED = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";

type Style = (text: string) => string;

function style(on: number, off: number): Style {
  return (text) => (COLOURED && text !== "" ? `\u001b[${on}m${text}\u001b[${off}m` : text);
}

export const bold: Style = style(1, 22);
export const dim: Style = style(2, 22);
export const red: Style = style(31, 39);
export const green: Style = style(32, 39);
export const yellow: Style = style(33, 39);
export const cyan: Style = style(36, 39);

/** Only a pass is green: what was skipped or not seen must never look like one. */
export function outcome(word: string): string {
  if (word === "pass" || word === "passed") return green(word);
  return word === "fail" || word === "failed" ? red(word) : yellow(word.replace("_", " "));
}
