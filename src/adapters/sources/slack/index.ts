import { z } from "zod";
import type { SlackSource } from "../../../core/config/sources/slack.ts";
import type { Source, Surroundings } from "../../../core/ports/source.ts";
import { type Diagnosis, note, ok, problem } from "../../../core/records/diagnosis.ts";
import { diagnose } from "../failures.ts";
import { call, connect, describeChannel, INVITE_HINT, identify, type Slack, scopeHint, Ts } from "./api.ts";
import { slackChannel } from "./channel.ts";
import { readChannels } from "./read.ts";

/** Reading works without these. */
const FURTHER_SCOPES = [
  { scope: "chat:write", loss: "replies cannot be posted" },
  { scope: "users:read", loss: "admins count as reporters" },
];

export function slackSource(config: SlackSource, surroundings: Surroundings): Source {
  const slack = connect(config, surroundings);
  const { channels } = config;
  return {
    source: "slack",
    name: channels.toSorted().join(","),
    read: (memory) => readChannels(slack, channels, memory),
    channelFor: ({ source, source_scope, thread }) =>
      source === "slack" && channels.includes(source_scope) && Ts.safeParse(thread).success
        ? slackChannel(slack)
        : undefined,
    examine: () => diagnose("slack", () => examine(slack, channels)),
  };
}

async function examine(slack: Slack, channels: string[]): Promise<Diagnosis[]> {
  const { user, url, scopes } = await identify(slack);
  const found = [ok("slack", `Signed in to ${new URL(url).host} as ${user}.`)];
  for (const { scope, loss } of FURTHER_SCOPES)
    if (!scopes?.includes(scope)) found.push(note("slack", `Without ${scope}, ${loss}.`, scopeHint(scope)));
  for (const channel of channels)
    found.push(...(await diagnose(`slack ${channel}`, async () => [await examineChannel(slack, channel)])));
  return found;
}

async function examineChannel(slack: Slack, channel: string): Promise<Diagnosis> {
  const topic = `slack ${channel}`;
  const { name = channel, is_member, is_archived } = await describeChannel(slack, channel);
  await call(slack, "conversations.history", z.object({}), { query: { channel, limit: 1 } });
  if (is_archived)
    return note(topic, `#${name} is archived, so nobody can be answered there.`, "Unarchive it to reply.");
  return is_member === false
    ? problem(topic, `The app is not in #${name}.`, INVITE_HINT)
    : ok(topic, `#${name} can be read.`);
}
