import type { Finding } from "./rules.ts";

// Loading Secretlint takes longer than screening thousands of reports, so it is given only the text around a vendor's
// prefix, such as `ghp_`. These are the prefixes of its preset's rules. Our own rules cover URLs and private keys.
const VENDOR_MARK =
  /(?:gh[pousr]|github_pat|npm|gsk|hf|lin_api|ntn|shp(?:pa|ca|at|ss)|glc|glsa|ops|vc[piark]|dckr_pat|figd)_[\w+/-]{20}|(?:xox[a-z]|xapp|glpat|sk)-[\w-]{16}|(?:SG|hv[sbr])\.[\w-]{16}|dapi[\dA-Fa-f]{32}|x-oauth-basic|(?:secret|Secret|SECRET)_?(?:access|Access|ACCESS)/g;
const CHARACTERS_BEFORE = 300;
const CHARACTERS_AFTER = 1500;

export async function findWithSecretlint(text: string): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { start, end } of findSpansAroundMarks(text)) {
    // The space keeps a token that follows Chinese text from passing as the end of a word.
    const content = text.slice(start, end).replace(/[^\0-\x7f]/g, " ");
    for (const { range, ruleId } of await scan(content)) {
      const vendor = ruleId.replace("@secretlint/secretlint-rule-", "");
      // Some rules report a range that starts at the key's name, and so ends before its value does.
      const rest = content.slice(range[1]).search(/[^\w+/=-]|$/);
      findings.push({ start: start + range[0], end: start + range[1] + rest, name: `${vendor} secret` });
    }
  }
  return findings;
}

function findSpansAroundMarks(text: string): Array<{ start: number; end: number }> {
  const spans: Array<{ start: number; end: number }> = [];
  for (const { index } of text.matchAll(VENDOR_MARK)) {
    const last = spans.at(-1);
    // Secretlint's cost grows with the square of its findings, so a flood of marks is scanned piece by piece.
    if (last && index < last.start + CHARACTERS_BEFORE + CHARACTERS_AFTER) last.end = index + CHARACTERS_AFTER;
    else spans.push({ start: Math.max(0, index - CHARACTERS_BEFORE), end: index + CHARACTERS_AFTER });
  }
  return spans;
}

async function scan(content: string): Promise<Array<{ range: readonly [number, number]; ruleId: string }>> {
  const [{ lintSource }, { rules }, { secretLintProfiler }] = await Promise.all([
    import("@secretlint/core"),
    import("@secretlint/secretlint-rule-preset-recommend"),
    import("@secretlint/profiler"),
  ]);
  // The profiler cannot be switched off, and would keep and search every mark for the life of the process.
  secretLintProfiler.mark = () => {};
  // With this rule, a `secretlint-disable` in a message would switch the scanner off.
  const scanners = rules.filter(({ meta }) => !meta.id.endsWith("filter-comments"));
  const { messages } = await lintSource({
    source: { content, filePath: "feedback.txt", contentType: "text" },
    options: { noPhysicFilePath: true, config: { rules: scanners.map((rule) => ({ id: rule.meta.id, rule })) } },
  });
  return messages;
}
