import { z } from "zod";
import type { DiscordSource } from "../../../core/config/sources/discord.ts";
import type { Memory, SourceEvent } from "../../../core/ports/source.ts";
import { withCompleteOrGap } from "../failures.ts";
import { type Api, affectsEveryChannel } from "./api.ts";
import { OVERLAP_MS, type Place, type ReadContext, readHistory } from "./history.ts";
import { archivedAt, archivedThreads } from "./listings.ts";
import { Channel, Threads } from "./schemas.ts";
import {
  CHANNEL,
  channelVisibility,
  hasMessages,
  loadServer,
  missingPermissions,
  noChannelsError,
  requireContentIntent,
  requireReadable,
  visibleChannels,
} from "./server.ts";

type Events = AsyncGenerator<SourceEvent>;

/** The ids that earlier runs have met, so that one that vanishes is noticed. */
const Ids = z.array(z.string()).catch([]);

export async function* readServer(api: Api, config: DiscordSource, memory: Memory): Events {
  await requireContentIntent(api);
  const server = await loadServer(api, config.guild);
  const since = memory.since ? Date.parse(memory.since) : 0;
  const reading: ReadContext = { api, server, memory, since, staff: new Map() };
  const ids = config.channels.length > 0 ? config.channels : yield* discoverChannels(reading);
  // Active before archived: a thread that is archived in between is then listed twice, and not missed.
  const { threads } = await api.get(Threads, `/guilds/${config.guild}/threads/active`);
  for (const id of new Set(ids)) {
    const active = threads.filter(({ parent_id }) => parent_id === id);
    yield* withCompleteOrGap(id, readChannel(reading, config, id, active), affectsEveryChannel);
  }
}

/** Discord leaves hidden channels out of its list, so one that was read before stays wanted unless it is deleted. */
async function* discoverChannels({ api, server, memory }: ReadContext): AsyncGenerator<SourceEvent, string[]> {
  const ids = visibleChannels(server).map(({ id }) => id);
  for (const id of Ids.parse(await memory.cursor("channels"))) {
    if (!ids.includes(id) && (await api.find(Channel, `/channels/${id}`).catch(() => "hidden"))) ids.push(id);
  }
  const [scope] = ids;
  if (!scope) throw noChannelsError(server);
  yield { type: "page", scope, items: [], cursors: { channels: ids } };
  return ids;
}

async function* readChannel(reading: ReadContext, config: DiscordSource, id: string, active: Channel[]): Events {
  const { api, server, memory } = reading;
  const channel = requireReadable(server, id);
  const visibility = channelVisibility(server.guild, channel);
  const met = Ids.parse(await memory.cursor(`threads:${id}`));
  // Threads take their audience from the channel, even those that are too quiet to be listed.
  const hasChanged = (await memory.cursor(`visibility:${id}`)) !== visibility;
  for (const scope of hasChanged && visibility === "private" ? [id, ...met] : [id])
    yield { type: "visibility", scope, visibility };
  if (hasMessages(channel)) yield* readHistory(reading, { channel, visibility });

  const mark = Number((await memory.cursor(`archived:${id}`)) ?? 0);
  const floor = Math.max(reading.since, memory.sweep ? 0 : mark - OVERLAP_MS);
  const seesPrivate =
    channel.type === CHANNEL.text && missingPermissions(server, channel, ["Manage Threads"]).length === 0;
  const archived = [
    ...(await archivedThreads(api, id, "public", floor)),
    ...(seesPrivate ? await archivedThreads(api, id, "private", floor) : []),
  ];
  const listed = [...active, ...archived].filter(({ type }) => seesPrivate || type !== CHANNEL.privateThread);
  const threads = new Map(listed.map((thread) => [thread.id, thread]));
  const all = [...new Set([...met, ...threads.keys()])];
  yield { type: "page", scope: id, items: [], cursors: { [`threads:${id}`]: all, [`visibility:${id}`]: visibility } };

  const placeOf = (thread: Channel): Place => ({
    channel: thread,
    visibility: thread.type === CHANNEL.privateThread ? "private" : visibility,
    heading: threadHeading(thread, channel, config.closed_tags),
  });
  let isWhole = true;
  for (const thread of memory.sweep ? all : threads.keys()) {
    const events = readThread(reading, thread, threads.get(thread), placeOf);
    if (!(yield* withCompleteOrGap(thread, events, affectsEveryChannel))) isWhole = false;
  }
  // An archived thread that failed has to be listed again.
  if (!isWhole) return;
  const newest = archived.reduce((time, thread) => Math.max(time, archivedAt(thread)), mark);
  yield { type: "page", scope: id, items: [], cursors: { [`archived:${id}`]: newest } };
}

async function* readThread(
  reading: ReadContext,
  scope: string,
  listed: Channel | undefined,
  placeOf: (thread: Channel) => Place,
): Events {
  const known = listed ? [] : await reading.memory.known(scope);
  const recent = known.filter(({ created_at }) => Date.parse(created_at) >= reading.since);
  if (!listed && recent.length === 0) return;
  const thread = listed ?? (await reading.api.find(Channel, `/channels/${scope}`));
  if (!thread) {
    yield { type: "page", scope, items: [], deleted: recent.map(({ source_id }) => source_id) };
    return;
  }
  const place = placeOf(thread);
  yield { type: "visibility", scope, visibility: place.visibility };
  yield* readHistory(reading, place);
}

/** Discord archives any thread that falls quiet, so being archived does not make it closed. */
function threadHeading(thread: Channel, parent: Channel, closedTags: string[]): Place["heading"] {
  const labels = parent.available_tags.filter(({ id }) => thread.applied_tags.includes(id)).map(({ name }) => name);
  const isTagged = labels.some((label) => closedTags.some((tag) => tag.toLowerCase() === label.toLowerCase()));
  return { title: thread.name, labels, state: isTagged || thread.thread_metadata?.locked ? "closed" : "open" };
}
