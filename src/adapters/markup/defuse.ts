const ZERO_WIDTH_SPACE = "\u200b";

/** Each matches the start of something that a service would act on. A zero-width space goes right after it. */
const TRIGGERS: readonly RegExp[] = [
  // @name, @everyone, <@123>
  /[@＠](?=\S)/,
  // #12, owner/name#12, #channel, Gitea's !12, and GH-12
  /#(?=[^\s#])|!(?=\d)|gh-(?=\d)/,
  // <!channel>, HTML and the comment that holds a marker
  /<(?=\S)/,
  // &commat; and its kin become the character before mentions are looked for.
  /&(?=[#a-z])/,
  // Links, with or without a scheme, and Markdown's links and images
  /:(?=\/\/)|www(?=\.)|\/(?=\d)|\](?=[([:])/,
  // /close, wherever a line or a quotation may begin
  /(?<![\p{L}\p{N}/])\/(?=\p{L})/u,
  // Our marker and our commit trailer, where they stand as plain text
  /hearsay(?=[:_-])/,
];
const TRIGGER = new RegExp(`(?:${TRIGGERS.map(({ source }) => source).join("|")})(?!${ZERO_WIDTH_SPACE})`, "giu");

/**
 * Makes someone else's text safe to post: it cannot mention, reference, close, link or command anything, or
 * pass for our marker. It looks the same, since only zero-width spaces are added. A channel still has to escape it for
 * its own wire format.
 */
export function defuse(text: string): string {
  return text.replace(TRIGGER, `$&${ZERO_WIDTH_SPACE}`);
}

/** Joins two texts so that they form no trigger where they meet, as "@" and "everyone" would. */
export function joinDefused(before: string, after: string): string {
  const meet = defuse(before + after) !== defuse(before) + defuse(after);
  return meet ? before + ZERO_WIDTH_SPACE + after : before + after;
}
