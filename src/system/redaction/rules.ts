export interface Finding {
  start: number;
  end: number;
  name: string;
}

/**
 * One kind of secret or personal detail. Every repetition in a pattern must be bounded or start at fixed text, so that
 * no input makes it backtrack for long.
 */
export interface Rule {
  name: string;
  /** With a group named `secret`, which must end the match, only that part is removed. */
  pattern: RegExp;
  /** The pattern is run only on text that matches this cheaper one. */
  quickCheck?: RegExp;
  accepts?(secret: string, match: RegExpExecArray): boolean;
}

export function findAll(text: string, rules: readonly Rule[]): Finding[] {
  const findings: Finding[] = [];
  for (const { name, pattern, quickCheck, accepts } of rules) {
    if (quickCheck && !quickCheck.test(text)) continue;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const secret = match.groups?.secret ?? match[0];
      const end = match.index + match[0].length;
      if (secret.startsWith("[redacted") || accepts?.(secret, match) === false) continue;
      findings.push({ start: end - secret.length, end, name });
    }
  }
  return findings;
}

/** Replaces each finding with a note. Findings that overlap get one note, named after the first. */
export function replaceFindings(text: string, findings: Finding[]): string {
  let result = "";
  let position = 0;
  for (const { start, end, name } of findings.sort((a, b) => a.start - b.start)) {
    if (start >= position) result += `${text.slice(position, start)}[redacted: ${name}]`;
    position = Math.max(position, end);
  }
  return result + text.slice(position);
}
