import { plainLine } from "../../core/control-characters.ts";
import { UNKNOWN } from "../../core/records/common.ts";
import { contributionScope } from "../../core/records/contribution.ts";
import type { SourcePull, StoredPull } from "../../core/records/source-pull.ts";
import type { Project } from "../../domain/project.ts";
import { chunks } from "../../store/chunks.ts";
import { followNewPulls } from "../../store/contributions.ts";
import { savePulls } from "../../store/source-pulls.ts";
import { redactSecrets } from "../../system/redaction/index.ts";
import { blankForgottenPullAuthors } from "./forgetting/forgotten.ts";

const WEB_ADDRESS = /^https?:\/\/[\x21-\x7e]{1,2000}$/;

export async function storePulls({ store, config }: Project, pulls: readonly SourcePull[]): Promise<void> {
  const followed = contributionScope(config);
  const isFollowed = ({ source, source_scope }: Pick<SourcePull, "source" | "source_scope">): boolean =>
    source === followed?.source && source_scope === followed.source_scope;
  const named = pulls.map(({ closes, refers = [], ...pull }) => ({
    ...pull,
    issues: isFollowed(pull) ? [...closes, ...refers] : closes,
  }));
  for (const some of chunks(named)) {
    const safe = await Promise.all(some.map(preparePull));
    await store.transaction(async (tx) => {
      if (followed) await followNewPulls(tx, followed, safe.filter(isFollowed), store.now());
      await savePulls(tx, safe);
      await blankForgottenPullAuthors(tx);
    });
  }
}

async function preparePull(pull: StoredPull): Promise<StoredPull> {
  // One that names no issue is not stored. It only takes the place of an earlier version that did.
  if (pull.issues.length === 0) return pull;
  return {
    ...pull,
    url: pull.url && WEB_ADDRESS.test(pull.url) ? await redactSecrets(pull.url) : null,
    author: await redactSecrets(plainLine(pull.author).trim() || UNKNOWN),
    issues: [...new Map(pull.issues.map((named) => [`${named.scope}#${named.issue}`, named])).values()],
  };
}
