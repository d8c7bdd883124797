import type { ConfigOf } from "../../../core/config/notices.ts";
import type { Destination } from "../../../core/ports/destination.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import { callWebhook, examinePort } from "../http.ts";
import { type Markup, renderNotice } from "../text.ts";

function escapeText(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

// Slack has no way to escape * or _, so the whole message goes without formatting. It splits one over 4,000 characters.
const MARKUP: Markup = {
  escape: escapeText,
  bold: (text) => text,
  code: escapeText,
  link: (url) => `<${escapeText(url.replaceAll("|", "%7C"))}>`,
  limit: 4000,
};

/** An incoming webhook. */
export function slackDestination({ url_env }: ConfigOf<"slack">, surroundings: Surroundings): Destination {
  return {
    async send(notice) {
      const message = { text: renderNotice(notice, MARKUP), mrkdwn: false, unfurl_links: false, unfurl_media: false };
      await callWebhook(surroundings, url_env, { json: JSON.stringify(message) });
    },
    examine: () => examinePort(surroundings, url_env),
  };
}
