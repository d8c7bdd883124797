import type { Step } from "../domain/step.ts";
import { draftCaseStep } from "../stages/cases/step.ts";
import { examineContributionStep } from "../stages/contributions/examine.ts";
import { proveBranchStep, proveForkStep } from "../stages/contributions/prove.ts";
import { showContributionStep } from "../stages/contributions/show.ts";
import { groupingStep } from "../stages/grouping/group.ts";
import { meaningStep } from "../stages/grouping/meaning/index.ts";
import { modelJoinStep } from "../stages/grouping/model-joins.ts";
import { attachmentsStep } from "../stages/intake/attachments/fetch.ts";
import { collectStep } from "../stages/intake/collect-step.ts";
import { trackerSwitchStep } from "../stages/intake/tracker-switch.ts";
import { lessonProposalStep, lessonReviewStep } from "../stages/lessons/step.ts";
import { findMergedFixesStep } from "../stages/release/find-merged-fixes.ts";
import { closePullStep } from "../stages/release/follow-forge.ts";
import { followGitStep } from "../stages/release/follow-git.ts";
import { pullNoteStep } from "../stages/release/forge-review/note.ts";
import { mergeStep } from "../stages/release/merge.ts";
import { releaseStep } from "../stages/release/nominate.ts";
import { proveLinkedStep } from "../stages/release/prove-linked.ts";
import { publishStep } from "../stages/release/publish.ts";
import { verifyStep } from "../stages/release/verify.ts";
import { followUpStep } from "../stages/replies/follow-up.ts";
import { notifyStep } from "../stages/replies/notify.ts";
import { retentionStep } from "../stages/retention/step.ts";
import { reviewStep } from "../stages/review/review.ts";
import { screeningStep } from "../stages/screening/classify.ts";
import { modelScreenStep } from "../stages/screening/model-screen.ts";
import { draftIssueStep } from "../stages/tracker/chat-issues/draft-step.ts";
import { linkIssueStep } from "../stages/tracker/chat-issues/link-step.ts";
import { openIssueStep } from "../stages/tracker/chat-issues/open-step.ts";
import { unquoteIssueStep } from "../stages/tracker/chat-issues/unquote-step.ts";
import { trackerHistoryStep } from "../stages/tracker/history.ts";
import { trackerStatusStep } from "../stages/tracker/step.ts";
import { triageStep } from "../stages/triage/model/step.ts";
import { revisitStep } from "../stages/triage/revisit.ts";
import { expireStep } from "../stages/work/attempts.ts";
import { proveStep } from "../stages/work/prove.ts";
import { workStep } from "../stages/work/run-agent.ts";
import { deliverStep } from "./deliver.ts";
import { linkContributionStep } from "./link-fixes.ts";

/** Every step of the loop, in the order in which a report meets them. */
export const STEPS: readonly Step[] = [
  trackerSwitchStep,
  collectStep,
  attachmentsStep,
  screeningStep,
  modelScreenStep,
  groupingStep,
  meaningStep,
  modelJoinStep,
  revisitStep,
  triageStep,
  pullNoteStep,
  // These come before the work, so that an issue says "accepted" while an agent takes its time.
  unquoteIssueStep,
  draftIssueStep,
  openIssueStep,
  linkIssueStep,
  trackerHistoryStep,
  trackerStatusStep,
  expireStep,
  workStep,
  proveStep,
  reviewStep,
  publishStep,
  mergeStep,
  closePullStep,
  findMergedFixesStep,
  examineContributionStep,
  showContributionStep,
  proveBranchStep,
  proveForkStep,
  linkContributionStep,
  followGitStep,
  proveLinkedStep,
  releaseStep,
  verifyStep,
  notifyStep,
  followUpStep,
  deliverStep,
  draftCaseStep,
  lessonProposalStep,
  lessonReviewStep,
  retentionStep,
];
