import { asLiteral, type SyntaxNode } from "../syntax/index.ts";
import type { Constants } from "./constants.ts";

/** A leaf of a syntax tree, for the checks that match code as text. */
export interface Token {
  kind: "word" | "number" | "string" | "regex" | "symbol";
  /** For a number or a string, its value, however it was spelt. */
  text: string;
  line: number;
}

/** With `constants`, an expression whose value is known is one token. */
export function listTokens(root: SyntaxNode | undefined, constants?: Constants): Token[] {
  const tokens: Token[] = [];
  const visit = (node: SyntaxNode): void => {
    const { type, line, children } = node;
    // Brackets stay, since patterns tell a call by them.
    const value =
      asLiteral(node) ??
      (/[(;]/.test(`${children[0]?.type}${children.at(-1)?.type}`) ? undefined : constants?.literal(node));
    if (value && value.kind !== "keyword") tokens.push({ kind: value.kind, text: value.text, line });
    else if (children.length > 0) children.forEach(visit);
    else if (/^string_(content|fragment)$/.test(type)) tokens.push({ kind: "string", text: node.text, line });
    else if (node.text.trim())
      tokens.push({ kind: /^[\p{L}_$]/u.test(node.text) ? "word" : "symbol", text: node.text, line });
  };
  root?.children.forEach(visit);
  return tokens;
}

/** Prints tokens in one normal form for patterns to match: strings in double quotes, and spaces only between words. */
export function printTokens(tokens: readonly Token[]): string {
  const isWordy = (token: Token | undefined): boolean => token?.kind === "word" || token?.kind === "number";
  const parts = tokens.map((token, at) => {
    if (token.kind === "string" || token.kind === "regex")
      return `"${token.text.slice(0, 200).replace(/["\n]/g, "'")}"`;
    return isWordy(token) && isWordy(tokens[at - 1]) ? ` ${token.text}` : token.text.replace("?.", ".");
  });
  return parts.join("");
}
