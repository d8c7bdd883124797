import type { DiscordSource } from "../../../core/config/sources/discord.ts";
import { HearsayError } from "../../../core/errors.ts";
import { type Diagnosis, note, ok, problem } from "../../../core/records/diagnosis.ts";
import type { Api } from "./api.ts";
import {
  hasMessages,
  lacking,
  noChannels,
  type Permission,
  requireContentIntent,
  requireReadable,
  type Server,
  surveyServer,
  visibleChannels,
} from "./server.ts";

export async function examineServer(api: Api, config: DiscordSource): Promise<Diagnosis[]> {
  const topic = `discord ${config.guild}`;
  const asProblem = (error: unknown): Diagnosis => {
    if (!(error instanceof HearsayError)) throw error;
    return problem(topic, error.message, error.hint);
  };
  try {
    const server = await surveyServer(api, config.guild);
    const ids = config.channels.length > 0 ? config.channels : visibleChannels(server).map(({ id }) => id);
    const intent = requireContentIntent(api).then(() => ok(topic, "The Message Content intent is on."));
    return [
      ok(topic, `Signed in to ${server.guild.name} as ${server.bot.username}.`),
      await intent.catch(asProblem),
      ...(await Promise.all(ids.map((id) => examineChannel(topic, server, id).catch(asProblem)))),
      ...(ids.length === 0 ? [asProblem(noChannels(server))] : []),
    ];
  } catch (error) {
    return [asProblem(error)];
  }
}

async function examineChannel(topic: string, server: Server, id: string): Promise<Diagnosis> {
  const channel = requireReadable(server, id);
  const toReply: Permission[] = hasMessages(channel) ? ["Send Messages"] : [];
  const missing = lacking(server, channel, [...toReply, "Send Messages in Threads"]).join(" and ");
  return missing
    ? note(topic, `The bot can read #${channel.name}, but some replies would fail.`, `Give it ${missing} there.`)
    : ok(topic, `The bot can read and reply in #${channel.name}.`);
}
