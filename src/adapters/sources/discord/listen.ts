import type { DiscordSource } from "../../../core/config/sources/discord.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import type { Api } from "./api.ts";
import { followGateway } from "./gateway.ts";
import type { Frame } from "./schemas.ts";

/** A sweep reads everything, and in a busy server somebody is always correcting a typo. */
const SWEEP_SPACING_MS = 30 * 60_000;
const ADDITIONS = ["MESSAGE_CREATE", "THREAD_CREATE", "THREAD_UPDATE", "CHANNEL_CREATE", "CHANNEL_UPDATE"];
const DELETIONS = ["MESSAGE_DELETE", "MESSAGE_DELETE_BULK", "THREAD_DELETE"];

export async function listenToServer(
  api: Api,
  config: DiscordSource,
  surroundings: Surroundings,
  wake: (news: { sweep: boolean }) => void,
): Promise<void> {
  const watched = new Set(config.channels);
  let nextSweep = 0;
  let pending: NodeJS.Timeout | undefined;

  function sweep(): void {
    pending = undefined;
    nextSweep = Date.now() + SWEEP_SPACING_MS;
    wake({ sweep: true });
  }

  function isWatched({ d }: Frame): boolean {
    for (const { id, parent_id } of d.threads ?? [d])
      if (id && parent_id && config.channels.includes(parent_id)) watched.add(id);
    return d.guild_id === config.guild && (watched.size === 0 || watched.has(d.channel_id ?? d.id ?? ""));
  }

  await followGateway(api, config, surroundings, (event) => {
    const name = event.t ?? "";
    if (name === "READY") wake({ sweep: false });
    if (!isWatched(event) || event.d.author?.bot) return;
    // A link's preview arrives as an update too, but with no time of editing.
    const isEdit = name === "MESSAGE_UPDATE" && event.d.edited_timestamp;
    if (isEdit || DELETIONS.includes(name)) pending ??= setTimeout(sweep, Math.max(0, nextSweep - Date.now()));
    else if (ADDITIONS.includes(name)) wake({ sweep: false });
  }).finally(() => clearTimeout(pending));
}
