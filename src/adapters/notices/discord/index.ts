import type { ConfigOf } from "../../../core/config/notices.ts";
import type { Destination } from "../../../core/ports/destination.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { callWebhook } from "../http.ts";
import { type Markup, renderNotice } from "../text.ts";

const SUPPRESS_EMBEDS = 1 << 2;
/** Inline marks, an emoji's name, and what starts a heading, a quotation or a list. */
const MARKDOWN = /[\\*_~`|[\]<>]|:(?=\w+:)|^[#+-]|(?<=^\d+)\./g;

const MARKUP: Markup = {
  escape: (text) => text.replace(MARKDOWN, "\\$&"),
  bold: (text) => `**${text}**`,
  code: (text) => `\`${text.replaceAll("`", "'")}\``,
  link: (url) => `<${url}>`,
  limit: 2000,
};

/** A channel's webhook. */
export function discordDestination({ url_env }: ConfigOf<"discord">, surroundings: Surroundings): Destination {
  return {
    async send(notice) {
      const message = {
        content: renderNotice(notice, MARKUP),
        allowed_mentions: { parse: [] },
        flags: SUPPRESS_EMBEDS,
      };
      // Without `wait`, Discord answers with a success even if it does not save the message.
      await callWebhook(surroundings, url_env, { json: JSON.stringify(message), query: { wait: "true" } });
    },
    async examine() {
      await callWebhook(surroundings, url_env);
      return `Discord knows the webhook at $${url_env}.`;
    },
  };
}
