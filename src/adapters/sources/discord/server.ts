import { blocked, type HearsayError } from "../../../core/errors.ts";
import type { Visibility } from "../../../core/records/signal.ts";
import { ACCESS_HINT, type Api } from "./api.ts";
import { Application, type Channel, Channels, Guild, Member, User } from "./schemas.ts";

const PERMISSIONS = {
  Administrator: 1n << 3n,
  "Manage Server": 1n << 5n,
  "View Channel": 1n << 10n,
  "Send Messages": 1n << 11n,
  "Manage Messages": 1n << 13n,
  "Read Message History": 1n << 16n,
  "Manage Threads": 1n << 34n,
  "Send Messages in Threads": 1n << 38n,
};
export type Permission = keyof typeof PERMISSIONS;
const TO_READ: Permission[] = ["View Channel", "Read Message History"];

export const CHANNEL = { text: 0, announcement: 5, privateThread: 12, forum: 15, media: 16 };
const MESSAGE_CONTENT_FLAGS = (1 << 18) | (1 << 19);

/** A server as the bot sees it at the start of a run. */
export interface Server {
  guild: Guild;
  bot: User & { roles: string[] };
  channels: Channel[];
}

export async function loadServer(api: Api, guildId: string): Promise<Server> {
  const user = await api.get(User, "/users/@me");
  const guild = await api.get(Guild, `/guilds/${guildId}`);
  const { roles } = await api.get(Member, `/guilds/${guildId}/members/${user.id}`);
  const channels = await api.get(Channels, `/guilds/${guildId}/channels`);
  return { guild, bot: { ...user, roles }, channels };
}

/** Without the intent, Discord answers as usual but blanks what people wrote. */
export async function requireContentIntent(api: Api): Promise<void> {
  const { flags } = await api.get(Application, "/applications/@me");
  if (flags & MESSAGE_CONTENT_FLAGS) return;
  throw blocked(
    "no_intent",
    "The bot lacks the Message Content intent, so Discord blanks every message.",
    "Turn on Message Content Intent on the Bot page of Discord's developer portal. A bot that reaches 10,000 users has to apply for it there, and again each year.",
  );
}

export function hasMessages({ type }: Channel): boolean {
  return type === CHANNEL.text || type === CHANNEL.announcement;
}

function isSupported(channel: Channel): boolean {
  return hasMessages(channel) || channel.type === CHANNEL.forum || channel.type === CHANNEL.media;
}

/** The channels that are read when none are named. */
export function visibleChannels(server: Server): Channel[] {
  return server.channels.filter(
    (channel) => isSupported(channel) && !missingPermissions(server, channel, ["View Channel"]).length,
  );
}

export function noChannelsError({ guild }: Server): HearsayError {
  return blocked("no_access", `The bot sees no text or forum channel in ${guild.name}.`, ACCESS_HINT);
}

export function missingPermissions({ guild, bot }: Server, channel: Channel, wanted: Permission[]): Permission[] {
  const held = channelPermissions(guild, channel, bot.roles, bot.id);
  return wanted.filter((name) => !(held & PERMISSIONS[name]));
}

/** Without Read Message History a channel looks empty, so the permission is worked out and not tried. */
export function requireReadable(server: Server, id: string): Channel {
  const channel = server.channels.find((each) => each.id === id);
  if (!channel) {
    throw blocked(
      "no_access",
      `The bot sees no channel ${id} in ${server.guild.name}.`,
      "Give it View Channel there, or correct `channels` in hearsay.yaml. For a thread, name its channel.",
    );
  }
  if (!isSupported(channel))
    throw blocked("no_access", `#${channel.name} is no text or forum channel.`, "Correct `channels` in hearsay.yaml.");
  const missing = missingPermissions(server, channel, TO_READ).join(" and ");
  if (missing)
    throw blocked("no_access", `The bot cannot read #${channel.name}.`, `Give it ${missing} in #${channel.name}.`);
  return channel;
}

/** A channel that every member may read is `internal`, never `public`, because reading it takes joining the server. */
export function channelVisibility(guild: Guild, channel: Channel): Visibility {
  return channelPermissions(guild, channel, []) & PERMISSIONS["View Channel"] ? "internal" : "private";
}

export async function isStaff(api: Api, guild: Guild, userId: string): Promise<boolean> {
  if (userId === guild.owner_id) return true;
  const member = await api.find(Member, `/guilds/${guild.id}/members/${userId}`);
  const powers = PERMISSIONS.Administrator | PERMISSIONS["Manage Server"] | PERMISSIONS["Manage Messages"];
  return (rolePermissions(guild, member?.roles ?? []) & powers) !== 0n;
}

function rolePermissions(guild: Guild, roles: string[]): bigint {
  return guild.roles.reduce((bits, { id, permissions }) => (roles.includes(id) ? bits | permissions : bits), 0n);
}

/** Overwrites apply in Discord's order: @everyone (whose id is the server's), all roles at once, then the member. */
function channelPermissions(guild: Guild, channel: Channel, roles: string[], userId?: string): bigint {
  let held = rolePermissions(guild, [guild.id, ...roles]);
  if (held & PERMISSIONS.Administrator || userId === guild.owner_id) return -1n;
  for (const ids of [[guild.id], roles, [userId]]) {
    const overwrites = channel.permission_overwrites.filter(({ id }) => ids.includes(id));
    for (const { deny } of overwrites) held &= ~deny;
    for (const { allow } of overwrites) held |= allow;
  }
  return held;
}
