/** What a commit says that it undoes. Any part may be unknown. */
export interface RevertClaim {
  /** Whether the subject says so. "This reverts commit" in the body alone may be from the log of a squashed branch. */
  isDeclared: boolean;
  commit?: string;
  subject?: string;
  pull?: string;
}

const TICKET = /^(?:\[?[A-Z][A-Z\d]+-\d+\]?|\(?#\d+\)?|(?:gh|bpo)-\d+)[:\s-]+/;
const EMOJI = /^(?::\w+:|\p{Extended_Pictographic}|\uFE0F)+\s*/u;
const BUG_EMOJI = /^(?::(?:bug|ambulance|adhesive_bandage):|🐛|🚑|🩹)/u;
const AREA = /^(?:[\w./@,*-]+(?: [\w./-]+)?(?:\([^)]*\))?!?[:：]|[[【][^\]】]*[\]】]:?)\s*/;
const FIX =
  /^[[【(]?(?:(?:bug|hot|quick)[ -]?fix(?:es)?|fix(?:e[sd]|ing)?)(?![\w-])|^[[【]?bug(?:[\]】:：(]| \d+ -)|^(?:correct(?:s|ed)?|repair(?:s|ed)?) |^(?:resolve[sd]?) (?:#\d|(?:an? |the )?(?:bug|crash|issue))/i;
const FIX_IN_CJK =
  /^[[【]?(?:紧急|緊急)?(?:修复|修復|修正|解决|解決)|^(?:修改|处理|處理).*(?:bug|问题|問題|错误|錯誤)|(?:を修正|の修正|버그 ?수정|오류 ?수정)/i;
/** In "Fixed width columns", the word is an adjective and announces no fix. */
const ADJECTIVE = /^fixed (?:width|size|point|length|height|header|position|rate)s? (?!(?:of|in|on|for|when)\b)/i;
const OTHER_TYPE =
  /^\[?(?:feat(?:ure)?|docs?|style|refactor|perf|tests?|build|ci|chore|deps|release|revert)(?:\([^)]*\))?!?[:：\]]/i;
const TRIVIAL_SCOPE = /^\w+\((?:docs?|readme|deps(?:-dev)?|ci|build|lint|style|types?|tests?|release|examples?)\)/i;
const TRIVIAL_WORD =
  /\b(?:typos?|tyop|spelling|misspell\w*|wording|clippy|flake8|mypy|rustfmt|cargo fmt|gofmt|docstrings?)\b|错别字|錯別字|错字|拼写|(?:修复|修正)(?:文档|注释)/i;
/** Trivial only when it is all that is fixed: "fix whitespace" is, and "fix whitespace stripping" is not. */
const TRIVIAL_OBJECT =
  /\bfix\w*:? (?:(?:the|an?|some|broken|failing|flaky|code|compiler|deprecation|unit|trailing) )*(?:docs?|documentation|readme|build|ci|tests?|warnings?|comments?|formatting|style|indentation|whitespace|grammar|types|(?:es|py)?lint(?:er|ing)?|merge conflicts?)(?: (?:errors?|failures?|issues?|warnings?))?(?:$|[.,]| (?:in|on|for|after|and)\b| \()/i;
const DEPENDENCY = /\b(?:bump|upgrade|update) (?:dependenc|deps\b|\S+ (?:from|to) v?\d+\.\d)|(?:升级|更新)依赖/i;
const NEW_WORK =
  /^(?:add|implement|introduc|support|allow|enabl|creat|new\b|refactor|renam|mov|document|improv|updat|expos)|\bsupport\b/i;
const UNFINISHED =
  /^(?:fixup|squash|amend)! |^[[(]?wip(?:$|[\s:\])!.(])|[[(]wip[\])]|^\W*(?:do not|don'?t) (?:merge|commit)(?:$|[:\])!.]| this\b| yet\b)|[[(]do not merge[\])]/i;
const REVERT =
  /^\[?(?:revert(?:s|ed|ing)?(?![\w-])|roll(?:ed)? ?back (?=["“]|[\da-f]{7})|back(?:ed)? out )|^(?:回滚|回退|撤销)(?:[:：\s"“]|提交)/i;
const RELEASE =
  /^(?:\w+(?:\(\w+\))?: )?(?:v?\d+\.\d+|release|bump|prepare|back to dev|start (?:next|dev)|\[maven-release)|^\w+\(release\)/i;

function withoutEmojiAndTicket(subject: string): string {
  return subject.replace(EMOJI, "").replace(TICKET, "");
}

export function saysFix(subject: string): boolean {
  const text = withoutEmojiAndTicket(subject);
  if (OTHER_TYPE.test(text) || REVERT.test(text) || ADJECTIVE.test(text)) return false;
  return (
    BUG_EMOJI.test(subject) || [text, text.replace(AREA, "")].some((part) => FIX.test(part) || FIX_IN_CJK.test(part))
  );
}

/** "Fixes #12" also closes feature requests, so it counts only where the subject announces nothing new. */
export function citesBug(subject: string, body: string): boolean {
  if (/^Fixes: [\da-f]{7,}\b/m.test(body)) return true;
  const text = withoutEmojiAndTicket(subject).replace(AREA, "");
  return !NEW_WORK.test(text) && /(?:^|[.,;(] ?)fix(?:e[sd])?:? #\d/im.test(`${subject}\n${body}`);
}

/** A fix of words, style, the build or a dependency, which no test could show. */
export function saysTrivial(subject: string): boolean {
  return (
    TRIVIAL_SCOPE.test(withoutEmojiAndTicket(subject)) ||
    [TRIVIAL_WORD, TRIVIAL_OBJECT, DEPENDENCY].some((words) => words.test(subject))
  );
}

export function saysRealFix(subject: string): boolean {
  return saysFix(subject) && !saysTrivial(subject);
}

export function saysOtherType(subject: string): boolean {
  return OTHER_TYPE.test(withoutEmojiAndTicket(subject));
}

export function saysUnfinished(subject: string): boolean {
  return UNFINISHED.test(withoutEmojiAndTicket(subject));
}

export function saysRelease(subject: string): boolean {
  return RELEASE.test(subject);
}

/** Undoing a revert brings a change back, which is no new mistake. */
export function saysReapply(subject: string): boolean {
  return /^(?:re-?apply|re-?land)\b|^revert:? ["“]?revert\b(?!:? ["“]?revert\b)/i.test(subject);
}

export function isFixBranch(branch: string): boolean {
  return /(?:^|\/)(?:(?:bug|hot)-?fix|fix(?:es)?|bug)(?:$|[/_-])/i.test(branch);
}

export function parseRevertClaim(subject: string, body: string): RevertClaim | undefined {
  const text = withoutEmojiAndTicket(subject);
  const declaration = [text, text.replace(AREA, "")].find((part) => REVERT.test(part));
  const named = body.match(/^This reverts commit\s+([\da-f]{7,64})\b/im)?.[1];
  if (!declaration) return named ? { isDeclared: false, commit: named } : undefined;
  return {
    isDeclared: true,
    commit: named ?? body.match(/^Refs: ([\da-f]{7,64})\b/m)?.[1] ?? declaration.match(/\b[\da-f]{7,64}\b/)?.[0],
    subject: declaration.match(/["“](.+)["”]/)?.[1] ?? declaration.match(/^revert(?:\([^)]*\))?!?: (.+)/i)?.[1],
    pull: `${declaration}\n${body}`.match(/^Reverts? (?:PR )?(?:[\w.-]+\/[\w.-]+)?[#!](\d+)/im)?.[1],
  };
}

/** The branch and title in a merge message that git or a forge generated. Undefined when a person wrote it. */
export function parseMergeMessage(subject: string, body: string): { branch: string; title: string } | undefined {
  const [, giteaTitle, giteaBranch] = subject.match(/^Merge pull request '(.*)' \(#\d+\) from (\S+)/) ?? [];
  if (giteaTitle && giteaBranch) return { branch: giteaBranch, title: giteaTitle };
  const branch = subject.match(
    /^(?:Merge (?:pull request #\d+ (?:in \S+ )?from|(?:remote-tracking )?branch(?:es)?|tag)|Merged in|Auto merge of #\d+ -) '?([^\s']+)/,
  )?.[1];
  if (!branch) return /^Merge\b/.test(subject) ? { branch: "", title: "" } : undefined;
  const [title = ""] = body.trim().split("\n", 1);
  return { branch, title: /^(?:#|\*|Conflicts:|See merge request|[\w-]+-by:)/.test(title) ? "" : title };
}

export function parsePullNumber(subject: string, body: string): string | undefined {
  return (subject.match(/^Merge pull request #(\d+)/) ??
    subject.match(/.*\(#(\d+)\)/) ??
    body.match(/^See merge request \S*!(\d+)/m))?.[1];
}
