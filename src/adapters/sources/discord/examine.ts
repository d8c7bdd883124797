import type { DiscordSource } from "../../../core/config/sources/discord.ts";
import { type Diagnosis, note, ok, problem } from "../../../core/records/diagnosis.ts";
import { diagnose } from "../failures.ts";
import type { Api } from "./api.ts";
import {
  hasMessages,
  loadServer,
  missingPermissions,
  noChannelsError,
  type Permission,
  requireContentIntent,
  requireReadable,
  type Server,
  visibleChannels,
} from "./server.ts";

export function examineServer(api: Api, config: DiscordSource): Promise<Diagnosis[]> {
  const topic = `discord ${config.guild}`;
  return diagnose(topic, async () => {
    const server = await loadServer(api, config.guild);
    const ids = config.channels.length > 0 ? config.channels : visibleChannels(server).map(({ id }) => id);
    const found = [ok(topic, `Signed in to ${server.guild.name} as ${server.bot.username}.`)];
    const intentIsOn = ok(topic, "The Message Content intent is on.");
    found.push(...(await diagnose(topic, () => requireContentIntent(api).then(() => [intentIsOn]))));
    for (const id of ids) found.push(...(await diagnose(topic, async () => [examineChannel(topic, server, id)])));
    const { message, hint } = noChannelsError(server);
    return ids.length > 0 ? found : [...found, problem(topic, message, hint)];
  });
}

function examineChannel(topic: string, server: Server, id: string): Diagnosis {
  const channel = requireReadable(server, id);
  const toReply: Permission[] = hasMessages(channel) ? ["Send Messages"] : [];
  const missing = missingPermissions(server, channel, [...toReply, "Send Messages in Threads"]).join(" and ");
  return missing
    ? note(topic, `The bot can read #${channel.name}, but some replies would fail.`, `Give it ${missing} there.`)
    : ok(topic, `The bot can read and reply in #${channel.name}.`);
}
