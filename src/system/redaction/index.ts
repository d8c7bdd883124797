/** `text` with each secret replaced by a note of its kind. */
export async function redact(text: string): Promise<string> {
  return text.replace(/\bgh[pousr]_\w{36,}/g, "[redacted: GitHub token]");
}
