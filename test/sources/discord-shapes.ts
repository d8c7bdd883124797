// Fields that Discord always sends and that the stand-in has no opinion on.
const filled = (value: unknown, names: string) => Object.fromEntries(names.split(" ").map((name) => [name, value]));

export const user = {
  ...filled(null, "avatar global_name primary_guild"),
  discriminator: "0",
  public_flags: 0,
  flags: 0,
};
export const tag = { moderated: false, emoji_id: null, emoji_name: null };
export const thread = { ...filled(0, "message_count member_count total_message_sent"), applied_tags: [] };
export const threadMetadata = { archived: false, locked: false, auto_archive_duration: 1440 };

export const message = {
  ...filled([], "mentions mention_roles attachments embeds components"),
  ...filled(false, "pinned mention_everyone tts"),
  ...filled(0, "type flags"),
  edited_timestamp: null,
};

const media = (name: string) => ({ id: "1", url: `https://cdn.example/${name}?ex=1f`, proxy_url: "" });
const text = (content: string) => ({ type: 10, id: 1, content });
/** A Components V2 message, which has no `content`. */
export const card = {
  flags: 1 << 15,
  components: [
    text("# Bug report"),
    {
      ...{ type: 17, id: 2, accent_color: null, spoiler: false },
      components: [
        { type: 9, id: 3, components: [text("It hangs")], accessory: { type: 2, id: 4, style: 1, label: "Close" } },
        { type: 12, id: 5, items: [{ media: media("shot.png"), description: null, spoiler: false }] },
        { type: 13, id: 6, file: media("log.txt"), name: "log.txt", size: 1, spoiler: false },
      ],
    },
  ],
};

export const member = {
  ...filled(null, "avatar banner communication_disabled_until nick premium_since"),
  ...filled(false, "pending mute deaf"),
  flags: 0,
  joined_at: "2026-01-01T00:00:00Z",
};

export const role = {
  ...filled(0, "position color flags"),
  ...filled(false, "hoist managed mentionable"),
  ...filled(null, "icon unicode_emoji"),
  name: "role",
  colors: { primary_color: 0, secondary_color: null, tertiary_color: null },
};

export const application = {
  ...filled(null, "icon type interactions_endpoint_url role_connections_verification_url team"),
  ...filled(0, "approximate_guild_count approximate_user_install_count approximate_user_authorization_count"),
  ...filled([], "redirect_uris eligible_oauth2_scopes"),
  ...filled("", "name description verify_key"),
  explicit_content_filter: 0,
  flags_new: "0",
};

export const guild = {
  ...filled(null, "icon description home_header splash discovery_splash banner application_id vanity_url_code"),
  ...filled(null, "afk_channel_id system_channel_id widget_channel_id rules_channel_id safety_alerts_channel_id"),
  ...filled(null, "public_updates_channel_id max_presences incidents_data"),
  ...filled(0, "system_channel_flags verification_level default_message_notifications mfa_level nsfw_level"),
  ...filled(0, "explicit_content_filter premium_tier premium_subscription_count"),
  ...filled(25, "max_members max_stage_video_channel_users max_video_channel_users"),
  ...filled(false, "widget_enabled premium_progress_bar_enabled nsfw"),
  ...filled([], "features emojis stickers"),
  name: "Acme",
  region: "deprecated",
  afk_timeout: 300,
  preferred_locale: "en-US",
};
