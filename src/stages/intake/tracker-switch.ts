import type { Tracker } from "../../core/ports/tracker.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import { openCommentTrackers } from "../../domain/outward/tracker.ts";
import type { Project } from "../../domain/project.ts";
import type { Step } from "../../domain/step.ts";
import { listSwitchedOn, recordSwitchedOff, recordSwitchedOn } from "../../store/tracker-switch.ts";

const subjectOf = ({ source, scope }: { source: string; scope: string }): string => `switch:${source}:${scope}`;

/** Notes when `autonomy.tracker` came on for each repository, which is where its history ends. */
export const trackerSwitchStep: Step = {
  name: "tracker-switch",
  role: "collector",
  permission: "collect",
  async survey(project) {
    const on = switchedOn(project).map(subjectOf);
    const recorded = (await listSwitchedOn(project.store.db)).map(subjectOf);
    return [
      ...on.flatMap((subject) =>
        recorded.includes(subject) ? [] : { subject, action: "note that the tracker is on" },
      ),
      ...recorded.flatMap((subject) =>
        on.includes(subject) ? [] : { subject, action: "note that the tracker is off" },
      ),
    ];
  },
  async run(context, subject) {
    const { store } = context;
    const tracker = switchedOn(context).find((each) => subjectOf(each) === subject);
    if (tracker) {
      const since = { at: store.now(), ...(await tracker.readPresent()) };
      await store.transaction((tx) => recordSwitchedOn(tx, tracker, since));
      return "the tracker is on; what was there before is history";
    }
    const recorded = (await listSwitchedOn(store.db)).find((each) => subjectOf(each) === subject);
    if (recorded) await store.transaction((tx) => recordSwitchedOff(tx, recorded));
    return "the tracker is off";
  },
};

function switchedOn(project: Project): Tracker[] {
  return isSwitchedOff(project.config, "track") ? [] : openCommentTrackers(project);
}
