import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { z } from "zod";
import { refused } from "../../../core/errors.ts";
import { authorize } from "../../../core/roles.ts";
import { Git } from "../../../system/git/git.ts";
import { parseConfig } from "../../../system/settings.ts";
import { Flag, operation, Text } from "../../operation.ts";
import type { Session } from "../../session.ts";
import { requireTopOfRepository, setUpWorkflow, type WorkflowResult } from "../workflow/index.ts";
import { describeToken, type Token } from "../workflow/needs.ts";
import { proposeConfig } from "./config-text.ts";
import { detectHost, detectSource, detectTarget } from "./detect.ts";
import { listConfigChanges, NOTICE_VARIABLES, type NoticeEntry, suggestNotice } from "./offers.ts";

export interface InitResult {
  config_file: string;
  /** `proposed` means that nothing was written, for want of `--yes`. */
  config: "proposed" | "created" | "kept";
  /** The text of a new config. */
  content: string | null;
  git_repository: boolean;
  has_sources: boolean;
  /** The branch that the config has to be committed on. */
  target: string;
  /** What a person has to set in the config, for what was asked to work. */
  config_changes: string[];
  /** The token for working in issues and pull requests. Only with `tracker` or `workflow`. */
  token?: Token;
  /** Only with `notices`. */
  notice?: NoticeEntry;
  /** Only with `workflow`. */
  workflow?: WorkflowResult;
}

/** The target's config counts, even on a branch that lacks the file. */
async function hasConfig(session: Session): Promise<boolean> {
  const { configFile, isCommitted } = await session.settings();
  return isCommitted || existsSync(configFile);
}

export const init = operation({
  permission: "collect",
  remote: false,
  input: z.strictObject({
    yes: Flag,
    embeddings: z.enum(["off", "local"]).optional(),
    target: Text.optional(),
    tracker: Flag,
    workflow: Flag,
    notices: z.enum(Object.keys(NOTICE_VARIABLES) as NoticeEntry["kind"][]).optional(),
  }),
  refUse: () => "none",
  async run({ yes, embeddings, target, tracker, workflow, notices }, session, actor): Promise<InitResult> {
    if (target !== undefined && (await hasConfig(session))) {
      authorize(actor, "operate");
      await session.changeTarget(target);
    }
    const { root, configFile, config: old } = await session.settings();
    const exists = await hasConfig(session);
    if (workflow) await requireTopOfRepository(root, configFile);
    if (exists && embeddings && embeddings !== old.embeddings) {
      throw refused(
        "config_exists",
        `${configFile} exists, and \`init\` never changes it.`,
        `Set \`embeddings: ${embeddings}\` in it.`,
      );
    }

    const git = new Git(root);
    const host = tracker || workflow ? await detectHost(root, old) : undefined;
    const notice = notices && (await suggestNotice(git, notices));
    const content = exists
      ? null
      : await proposeConfig(git, old, {
          target: target ?? (await detectTarget(git)),
          embeddings: embeddings ?? "off",
          source: host ?? (await detectSource(git)),
          tracker: host !== undefined,
          notice,
        });
    const isProposal = content !== null && !yes;
    if (content !== null && yes) await writeFile(configFile, content, { flag: "wx" });
    const opened = isProposal ? undefined : await session.project();
    const config = content === null ? (opened?.config ?? old) : parseConfig(configFile, content);
    return {
      config_file: configFile,
      has_sources: config.sources.length > 0,
      git_repository: (await git.root()) !== undefined,
      config: exists ? "kept" : yes ? "created" : "proposed",
      content,
      target: config.project.target,
      config_changes: listConfigChanges(config, host?.entry, notice),
      token: host && describeToken(config, host.entry.kind),
      notice,
      workflow: workflow && host ? await setUpWorkflow(root, config, host.entry, isProposal) : undefined,
    };
  },
});
