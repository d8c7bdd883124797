import type { Config } from "../../core/config.ts";
import { isReport, type Signal } from "../../core/records/signal.ts";

interface Wording {
  fixed(version: string): string;
  /** For a fix that no test has shown, so it asks and does not claim. */
  attested(version: string): string;
  question: string;
}

// No message quotes a report, so nobody's text can reach a wider audience through one.
const ENGLISH: Wording = {
  fixed: (version) =>
    `Thank you for reporting this. It is fixed in ${version}, and we checked the fix in that release. If you still see it after updating, please tell us here.`,
  attested: (version) =>
    `Thank you for reporting this. ${version} has a change that should fix it, but we could not test that ourselves. Could you update and tell us whether it works?`,
  question:
    "Thank you for reporting this. To look into it we need a little more: which version and system are you on, and which steps lead to it?",
};

const TRADITIONAL_CHINESE: Wording = {
  fixed: (version) =>
    `謝謝你的回報。這個問題已在 ${version} 修正，我們也在該版本中驗證過了。如果更新後仍然發生，請在這裡告訴我們。`,
  attested: (version) =>
    `謝謝你的回報。${version} 包含一項應該能修正此問題的變更，但我們無法自行驗證。可以請你更新後告訴我們是否已解決嗎？`,
  question: "謝謝你的回報。為了進一步調查，想請問你使用的版本與系統，以及哪些步驟會造成這個問題？",
};

const SIMPLIFIED_CHINESE: Wording = {
  fixed: (version) =>
    `感谢你的反馈。这个问题已在 ${version} 中修复，我们也在该版本中验证过了。如果更新后仍然出现，请在这里告诉我们。`,
  attested: (version) =>
    `感谢你的反馈。${version} 包含一项应该能修复此问题的改动，但我们无法自行验证。可以请你更新后告诉我们是否已解决吗？`,
  question: "感谢你的反馈。为了进一步调查，想请问你使用的版本和系统，以及哪些步骤会导致这个问题？",
};

/** In the reporter's language where Hearsay has it, and otherwise in English. */
export function wordingFor({ language }: Signal): Wording {
  if (/^zh-(Hans|CN|SG)/i.test(language)) return SIMPLIFIED_CHINESE;
  return /^zh/i.test(language) ? TRADITIONAL_CHINESE : ENGLISH;
}

export function threadOf({ source, source_scope, thread }: Signal): string[] {
  return [source, source_scope, thread];
}

/** The first report of each thread: a thread hears once, however many people wrote in it. */
export function recipients(signals: readonly Signal[]): Signal[] {
  const byThread = new Map<string, Signal>();
  for (const signal of signals.filter(isReport)) {
    const key = JSON.stringify(threadOf(signal));
    if (!byThread.has(key)) byThread.set(key, signal);
  }
  return [...byThread.values()];
}

export function standingApproval({ autonomy }: Config): string | null {
  return autonomy.reply === "auto" ? "autonomy.reply" : null;
}
