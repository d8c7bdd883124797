import {
  BookOpen,
  CircleDot,
  FlaskConical,
  GitMerge,
  Images,
  type LucideIcon,
  MailWarning,
  Play,
  Scale,
  Send,
} from "lucide-react";
import { isMessage } from "../../../../src/core/records/outbox.ts";
import type { ResultOf } from "../../api/client.ts";
import { POLL_FILES, type Reading, useRead } from "../../api/hooks.ts";
import { baselineEntry } from "./baseline.tsx";
import { candidateEntry } from "./candidate.tsx";
import { decisionEntry } from "./decision.tsx";
import { lessonEntry } from "./lesson-diff.tsx";
import { patchEntry } from "./patch.tsx";
import type { QueueEntry } from "./queue.tsx";
import { replyEntry } from "./reply.tsx";
import { workEntry } from "./work.tsx";

const KINDS = {
  decisions: ["Decisions", Scale, "No proposed decision waits.", "With `models.triage` set, a model drafts them."],
  work: ["Work", Play, "No work waits to start.", "Accepting a problem in the inbox makes a task."],
  merges: ["Reviews and merges", GitMerge, "No patch waits.", "A patch comes here once its proof has run."],
  replies: ["Replies", Send, "No reply waits.", "Replies are drafted once a fix is verified in a release."],
  tracker: ["Issues", CircleDot, "No update of an issue waits.", "They come here with `autonomy.tracker: ask`."],
  held: ["Held sends", MailWarning, "No send is held or has failed.", "One that may not have arrived comes here."],
  cases: [
    "Cases",
    FlaskConical,
    "No case waits to be admitted.",
    "Verified fixes and `hearsay case discover` propose them.",
  ],
  baselines: ["Baselines", Images, "No baseline waits.", "One does when `hearsay verify` sees something that differs."],
  lessons: ["Lessons", BookOpen, "No change to a lesson waits.", "`hearsay lesson review` proposes them."],
} satisfies Record<string, [string, LucideIcon, string, string]>;

interface Tab {
  id: string;
  name: string;
  icon: LucideIcon;
  empty: [title: string, help: string];
  reading: Reading<unknown>;
  entries: QueueEntry[];
}

function tab<Item>(
  id: keyof typeof KINDS,
  reading: Reading<Item[]>,
  entryOf: (item: Item) => QueueEntry,
  belongs: (item: Item) => boolean = () => true,
): Tab {
  const [name, icon, ...empty] = KINDS[id];
  return { id, name, icon, empty, reading, entries: (reading.data ?? []).filter(belongs).map(entryOf) };
}

function isWork({ needs, step }: ResultOf<"task waiting">[number]): boolean {
  return needs === "start" || step === "work";
}

/** The tabs follow a report's life, from the decision on it to the lesson from its fix. */
export function useTabs(): [Tab, ...Tab[]] {
  const tasks = useRead("task waiting", {});
  const outbox = useRead("outbox list", { open: true });
  return [
    tab("decisions", useRead("proposal list", {}), decisionEntry),
    tab("work", tasks, workEntry, isWork),
    tab("merges", tasks, patchEntry, (task) => !isWork(task)),
    tab(
      "replies",
      outbox,
      replyEntry,
      ({ kind, status, by_hand }) =>
        isMessage({ kind }) && (status === "waiting" || (status === "approved" && by_hand)),
    ),
    tab("tracker", outbox, replyEntry, (item) => !isMessage(item) && item.status === "waiting"),
    tab("held", outbox, replyEntry, ({ status }) => status === "held" || status === "failed"),
    tab("cases", useRead("case list", {}, POLL_FILES), candidateEntry, ({ status }) =>
      ["proposed", "draft"].includes(status),
    ),
    tab("baselines", useRead("baseline list", {}, POLL_FILES), baselineEntry),
    tab("lessons", useRead("lesson proposals", {}), lessonEntry),
  ];
}
