const KEYWORD =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? {1,5}(?:([\w.-]{1,100}\/[\w.-]{1,100})?#|https?:\/\/[^\s/]{1,255}\/([\w./-]{1,300}?)\/issues\/)(\d{1,9})\b/gi;

/** The issues of `repo` that a description or commit message closes. Code and comments close nothing. */
export function closedIssues(text: string, repo: string): number[] {
  const prose = text.replace(/```[\s\S]*?(?:```|$)|<!--[\s\S]*?(?:-->|$)|`[^`\n]*`/g, "\n");
  return [...prose.matchAll(KEYWORD)]
    .filter(([, short, linked]) => `/${short ?? linked ?? repo}`.toLowerCase().endsWith(`/${repo.toLowerCase()}`))
    .map((match) => Number(match[3]));
}
