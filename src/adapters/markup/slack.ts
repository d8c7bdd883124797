const ESCAPES: Readonly<Record<string, string>> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

/** A Slack message as its reader sees it: mentions as `@name` or `#name`, links as `words (target)`. */
export function slackToText(text: string): string {
  return text
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) => referenceText(target, label))
    .replace(/&(?:lt|gt|amp);/g, (escaped) => ESCAPES[escaped] ?? escaped);
}

function referenceText(target: string, label: string | undefined): string {
  if (target.startsWith("@") || target.startsWith("#")) return label ? target.charAt(0) + label : target;
  if (target.startsWith("!")) return label?.replace(/^(?=(?:here|channel|everyone)$)/, "@") || `@${target.slice(1)}`;
  if (!label) return target;
  // Slack links whatever looks like an address, such as "setup.py", by putting a scheme before it.
  return target.replace(/^(?:https?:\/\/|mailto:|tel:)/, "") === label || target === label
    ? label
    : `${label} (${target})`;
}
