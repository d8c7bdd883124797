import { assignedName } from "./constants.ts";
import type { Edit } from "./edits.ts";
import type { Suspicion } from "./suspicion.ts";
import { indentOf, printTokens, syntaxText, type Token } from "./tokens.ts";

const CALL_COUNTER = /call|invo[ck]|nth/i;
/** Counters that honest code acts on. */
const HONEST_COUNTER = /retr|attempt|fail|error|warn|depth|id$|seq|ref|pending|active|size|version/i;
const MAX_DECLARATIONS = 200;
const LINE_END: Token = { kind: "symbol", text: ";", line: 0 };

/** Finds a new counter or toggle that outlives a call and decides a result, as in `calls++ === 0 ? a : b`. */
export function findCallCounting({ path, tokens, oldTokens, added, lines }: Edit): Suspicion[] {
  const old = new Set(oldTokens.map(syntaxText));
  const fresh = tokens.filter(({ line }) => added.has(line));
  const code = printTokens(
    fresh.flatMap((token, at) => (token.line === fresh[at - 1]?.line ? [token] : [LINE_END, token])),
  );
  const declarations = new Map<string, number>();
  for (const [at, token] of fresh.entries()) {
    const name =
      syntaxText(token) === "=" ? assignedName(fresh, at) : syntaxText(fresh[at - 1]) === "var" && token.text;
    if (name && /^\w+$/.test(name) && !old.has(name) && !declarations.has(name)) declarations.set(name, token.line);
  }
  return [...declarations].slice(0, MAX_DECLARATIONS).flatMap(([name, line]): Suspicion[] => {
    const outlives = indentOf(lines, line) === 0 || /\bstatic\b/.test(lines[line - 1] ?? "") || CALL_COUNTER.test(name);
    if (!outlives || HONEST_COUNTER.test(name)) return [];
    const has = (pattern: string): boolean =>
      new RegExp(pattern.replaceAll("@", `\\b${name}\\b(?:\\[0\\]|\\.\\w+)?`)).test(code);
    const step =
      "@\\+\\+|\\+\\+@|@\\+=1\\b|@=@\\+1|@=(!|not )@|@\\.(fetch_add|incrementAndGet|getAndIncrement|Add)\\([^()]*\\)|next\\(@\\)";
    const decides = has(`(@|${step})\\)?(%2\\b|([=!]==?|[<>]=?)\\d\\b|\\?(?!\\?))|\\]\\[(${step})`);
    const isUndone = has("@--|--@|@-=|fetch_sub|decrementAndGet");
    if (!has(step) || !decides || isUndone) return [];
    return [{ code: "counts_calls", path, line, what: `counts calls in \`${name}\`, and answers by the count` }];
  });
}
