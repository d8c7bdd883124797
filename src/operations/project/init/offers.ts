import { stringify } from "yaml";
import type { Config } from "../../../core/config/config.ts";
import { isReviewedOnForge } from "../../../core/config/forge.ts";
import { type DestinationConfig, Mailbox } from "../../../core/config/notices.ts";
import { lacksForgeOwner } from "../../../core/roles.ts";
import { autoApprover, isSwitchedOff } from "../../../domain/outward/door.ts";
import type { Git } from "../../../system/git/git.ts";
import type { Host } from "../workflow/index.ts";

/** With any of these at `ask`, each fix would wait for one more command. */
export const TRACKER_AUTONOMY = { publish: "auto", reply: "auto", tracker: "auto" } as const;

/** The variable that `init` suggests for each kind of destination. */
export const NOTICE_VARIABLES = {
  slack: "SLACK_WEBHOOK_URL",
  discord: "DISCORD_WEBHOOK_URL",
  email: "SMTP_URL",
  webhook: "NOTICE_URL",
} as const satisfies Record<DestinationConfig["kind"], string>;

export interface NoticeEntry {
  kind: DestinationConfig["kind"];
  url_env: string;
  to?: string;
}

/** As one line of YAML. */
export function inline(value: object): string {
  return stringify(value, { collectionStyle: "flow", lineWidth: 0 }).trim();
}

/** Mail goes to whoever runs `init`. */
export async function suggestNotice(git: Git, kind: NoticeEntry["kind"]): Promise<NoticeEntry> {
  const entry = { kind, url_env: NOTICE_VARIABLES[kind] };
  if (kind !== "email") return entry;
  const { email } = await git.identity();
  return { ...entry, to: Mailbox.safeParse(email).data ?? "you@example.com" };
}

/** The settings that `config` lacks for what was asked. `init` never edits a config that exists. */
export function listConfigChanges(config: Config, host: Host | undefined, notice: NoticeEntry | undefined): string[] {
  const isListed = config.notices.some(({ kind }) => kind === notice?.kind);
  return [
    ...(host ? listTrackerChanges(config, host) : []),
    ...(notice && !isListed ? [`notices: [${inline(notice)}]`] : []),
  ];
}

function listTrackerChanges(config: Config, host: Host): string[] {
  const { forge, sources } = config;
  const changes = [
    !sources.some((source) => "repo" in source) && `sources: [${inline(host)}]`,
    forge.kind === "git" && `forge: ${inline({ ...host, review: "forge" })}`,
    forge.kind !== "git" && !isReviewedOnForge({ forge }) && "forge.review: forge",
    lacksForgeOwner(config.owners) && 'owners: add each owner\'s login, as "@login"',
    isSwitchedOff(config, "track") && "autonomy.tracker: auto",
    !autoApprover(config, "publish") && "autonomy.publish: auto",
    !autoApprover(config, "reply") && "autonomy.reply: auto",
  ];
  return changes.filter((change) => change !== false);
}
