import { diagnosePermissions } from "../../adapters/forges/diagnose.ts";
import { realSurroundings } from "../../adapters/sources/configured.ts";
import { connectTracker, type TrackerConfig } from "../../adapters/sources/index.ts";
import type { Config } from "../../core/config/config.ts";
import { FORGE_KINDS } from "../../core/config/sources/index.ts";
import { inert } from "../../core/control-characters.ts";
import type { Tracker, TrackerComment } from "../../core/ports/tracker.ts";
import { type Diagnosis, note, problem } from "../../core/records/diagnosis.ts";
import { type Actor, forgeActor, lacksForgeOwner } from "../../core/roles.ts";
import { ownPosts, rememberOwnPost } from "../../store/sources.ts";
import type { Settings } from "../../system/settings.ts";
import { withWriteGuard } from "../../system/write-guard.ts";
import type { Project } from "../project.ts";
import { type Act, isSwitchedOff, passDoor, requireOpenDoor } from "./door.ts";

/** One for each repository that is a GitHub or Gitea source. Nothing is contacted yet, so a survey may call it. */
export function openTrackers(project: Project): Tracker[] {
  return listSites(project.config).map((config) => connect(project, config, "track"));
}

/** What `doctor` finds of the permissions that the tracker and the review on the forge need. */
export async function examineForgeFeatures(settings: Settings, signal: AbortSignal): Promise<Diagnosis[]> {
  const isOn = !isSwitchedOff(settings.config, "track");
  const sites = isOn ? listSites(settings.config) : [];
  const found = await diagnosePermissions(settings, sites, realSurroundings(settings.root, signal));
  if (sites.length > 0 && lacksForgeOwner(settings.config.owners))
    found.push(
      note("owners", "It lists no login, so nobody can waive or merge by a comment.", 'Add yours, as "@login".'),
    );
  const cure = "Add the repository under `sources` in hearsay.yaml.";
  const { sources, tracker } = settings.config;
  const { repo } = tracker;
  if (isOn && repo && !sources.filter(isTracker).some((each) => isAt(each, each.kind, repo)))
    return [problem("tracker", `tracker.repo is ${repo}, which is no GitHub or Gitea source.`, cure), ...found];
  if (!isOn || sites.length > 0) return found;
  return [problem("tracker", "autonomy.tracker is on, but no source is on GitHub or Gitea.", cure), ...found];
}

/** Those, and the forge's own repository, whose pull requests take commands even if its issues are not read. */
export function openCommentTrackers(project: Project): Tracker[] {
  const { sources, forge } = project.config;
  const isApart = isTracker(forge) && !sources.filter(isTracker).some((each) => isAt(each, forge.kind, forge.repo));
  return [...openTrackers(project), ...(isApart ? [connect(project, forge, "track")] : [])];
}

/** The tracker of a source, or of the forge's own repository. Each of its writes passes the door as `act`. */
export function openTracker(
  project: Project,
  { source, scope }: { source: string; scope: string },
  act: Act = "track",
): Tracker | undefined {
  const { sources, forge } = project.config;
  // The two may have different tokens, and what belongs to a pull request is written with the forge's.
  const candidates = act === "track" ? [...sources, forge] : [forge, ...sources];
  const config = candidates.filter(isTracker).find((each) => isAt(each, source, scope));
  return config && connect(project, config, act);
}

/** The account as an actor, if the forge says that it may write to the repository. */
export async function findWriter({ config }: Project, tracker: Tracker, login: string): Promise<Actor | undefined> {
  const access = await tracker.accessOf(login);
  if (access === "none") return undefined;
  return forgeActor({ forge: tracker.source, login, isAdmin: access === "admin" }, config.owners);
}

function listSites({ sources }: Config): TrackerConfig[] {
  const sites = sources.filter(isTracker);
  return sites.filter((site) => sites.find((first) => isAt(first, site.kind, site.repo)) === site);
}

function isTracker<Entry extends { kind: string }>(config: Entry): config is Extract<Entry, TrackerConfig> {
  return FORGE_KINDS.some((kind) => kind === config.kind);
}

function isAt({ kind, repo }: TrackerConfig, source: string, scope: string): boolean {
  return kind === source && repo.toLowerCase() === scope.toLowerCase();
}

function connect(project: Project, config: TrackerConfig, act: Act): Tracker {
  const { store } = project;
  const place = { source: config.kind, source_scope: config.repo.toLowerCase() };
  // One method may make several writes, with a rate limit to sit out between them, so each request passes the door.
  const signal = withWriteGuard(project.signal, () => passDoor(project, act));
  const tracker = connectTracker(config, realSurroundings(project.root, signal), () =>
    ownPosts(store.db, place.source, place.source_scope),
  );
  const through = <Result>(write: () => Promise<Result>): Promise<Result> =>
    requireOpenDoor(project, store.db, act).then(write);

  /** A comment that is on record is never collected, even if someone edits its marker away. */
  async function remember<Post extends TrackerComment | undefined>(post: Post): Promise<Post> {
    if (post) await store.transaction((tx) => rememberOwnPost(tx, { ...place, source_id: `comment-${post.id}` }));
    return post;
  }

  return {
    ...tracker,
    findComment: (number, key) => tracker.findComment(number, key).then(remember),
    addComment: (number, key, body) => through(() => tracker.addComment(number, key, inert(body))).then(remember),
    editComment: (id, key, body) => through(() => tracker.editComment(id, key, inert(body))),
    openIssue: (key, { title, body }) =>
      through(() => tracker.openIssue(key, { title: inert(title), body: inert(body) })),
    editIssue: (number, key, { title, body }) =>
      through(() => tracker.editIssue(number, key, { title: inert(title), body: inert(body) })),
    addLabels: (number, labels) => through(() => tracker.addLabels(number, labels)),
    removeLabel: (number, name) => through(() => tracker.removeLabel(number, name)),
    closeIssue: (number, as) => through(() => tracker.closeIssue(number, as)),
    reopenIssue: (number) => through(() => tracker.reopenIssue(number)),
    react: (id) => through(() => tracker.react(id)),
  };
}
