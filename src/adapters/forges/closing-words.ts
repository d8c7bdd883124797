const MOST_ISSUES = 100;
const NAME = String.raw`[\w.-]{1,100}/[\w.-]{1,100}`;
const ADDRESS = String.raw`https?://[^\s/]{1,255}(?:/[\w.-]{1,100}){0,3}?/(${NAME})/issues/`;
const ISSUE = String.raw`(?:(${NAME})?#|${ADDRESS})([1-9]\d{0,9})(?!\w)`;
const CLOSING_WORDS = "close[sd]?|fix(?:e[sd])?|resolve[sd]?";
const CLOSING = issueAfter(CLOSING_WORDS);
const REFERRING = issueAfter(`(?:${CLOSING_WORDS}) issue|(?:refs?|references|address(?:es)?|part of|for)(?: issue)?`);
const ANY_ISSUE = new RegExp(String.raw`(?<![\w&/.-])${ISSUE}`, "g");

function issueAfter(words: string): RegExp {
  return new RegExp(String.raw`(?<![\w-])(?:${words})(?::[ \t]{0,9}|[ \t]{1,9})${ISSUE}`, "gi");
}

/** For `git rev-list --extended-regexp --regexp-ignore-case`: it finds every message that `parseClosedIssues` would. */
export const CLOSING_WORDS_GREP = "(close[sd]?|fix(e[sd])?|resolve[sd]?)[:[:blank:]]+[^[:space:]]*(#|/issues/)[0-9]";

export interface IssueName {
  scope: string;
  issue: string;
}

function findIssues(pattern: RegExp, text: string, ownScope: string): IssueName[] {
  return [...text.matchAll(pattern)]
    .slice(0, MOST_ISSUES)
    .map(([, named, addressed, issue = ""]) => ({ scope: (named ?? addressed ?? ownScope).toLowerCase(), issue }));
}

function withoutCodeOrComments(text: string): string {
  return text.replace(/```[\s\S]*?(?:```|$)|<!--[\s\S]*?(?:-->|$)|`[^`\n]*`/g, "\n");
}

/** The issues that a commit message or pull request says it closes. A bare `#12` is one of `ownScope`. */
export function parseClosedIssues(text: string, ownScope: string): IssueName[] {
  return findIssues(CLOSING, text, ownScope);
}

/** The issues that a pull request's text closes. Code and comments close nothing. */
export function parseClosedByPull(text: string, ownScope: string): IssueName[] {
  return parseClosedIssues(withoutCodeOrComments(text), ownScope);
}

/** The issues that a pull request closes, and those that it works on: any in its title, or as in "Refs #12". */
export function parseNamedByPull(
  title: string,
  body: string,
  ownScope: string,
): { closes: IssueName[]; refers: IssueName[] } {
  return {
    closes: parseClosedByPull(`${title}\n${body}`, ownScope),
    refers: [
      ...findIssues(ANY_ISSUE, withoutCodeOrComments(title), ownScope),
      ...findIssues(REFERRING, withoutCodeOrComments(body), ownScope),
    ],
  };
}

/** The numbers of the issues of `repo` that a pull request's text closes. */
export function parseClosedIssueNumbers(text: string, repo: string): number[] {
  return parseClosedByPull(text, repo).flatMap(({ scope, issue }) =>
    scope === repo.toLowerCase() ? Number(issue) : [],
  );
}
