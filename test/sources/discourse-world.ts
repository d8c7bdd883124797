import { standIn } from "../support/stand-in.ts";
import { mishaps } from "./mishaps.ts";

const PAGE = 3;
export const OUR_USER = 7;

/** A Discourse forum. `state` is there for a test to change. */
export async function discourseWorld() {
  const key = ["made", "up", "key"].join("-");
  const state = {
    now: Date.parse("2026-03-01"),
    lastId: 0,
    posts: [],
    topics: [],
    pending: [],
    categories: [
      { id: 1, slug: "bugs", read_restricted: false },
      { id: 2, slug: "customers", read_restricted: true },
      { id: 3, slug: "mobile", read_restricted: false, parent_category_id: 1, isLazy: true },
    ],
    hasLoginWall: false,
    isModerated: false,
    /** Lists the 50 ids up to and with `before`, as older versions do. */
    listsWindows: false,
    /** Answers in the service's place, when it returns something. */
    intercept: undefined,
  };
  const { now, next, switches } = mishaps();
  const posted = [];
  let count = 0;

  const stamp = (tied = false) => {
    state.now += tied ? 0 : 3_600_000;
    return new Date(state.now).toISOString();
  };
  const idOf = (post) => (post.post_number === 1 ? `topic-${post.topic_id}` : `post-${post.id}`);
  const find = (id) => state.posts.find((post) => idOf(post) === id);
  const topicOf = (id) => state.topics.find((topic) => topic.id === Number(id));
  const postsIn = (id) => state.posts.filter((post) => post.topic_id === Number(id));
  function add(topic_id, raw, fields = {}, tied = false) {
    const [id, time] = [++state.lastId, stamp(tied)];
    const author = { user_id: 100 + id, username: `user${id}` };
    const place = { topic_id, post_number: postsIn(topic_id).length + 1, category_id: topicOf(topic_id).category_id };
    state.posts.push({ id, raw, post_type: 1, created_at: time, updated_at: time, ...author, ...place, ...fields });
    return idOf(state.posts.at(-1));
  }
  function open(text, { tied = false, topic = {}, ...fields } = {}) {
    state.topics.push({ id: 500 + state.topics.length, title: text, category_id: 1, closed: false, ...topic });
    return add(state.topics.at(-1).id, text, fields, tied);
  }

  function create({ topic_id, raw }) {
    if (next.delete("refused")) return { status: 422, body: { errors: ["Body is too short"] } };
    posted.push(raw);
    if (state.isModerated) state.pending.push({ raw });
    else add(topic_id, raw, { user_id: OUR_USER, username: "hearsay" });
    if (next.delete("lost")) throw new Error("lost");
    return { body: state.isModerated ? { action: "enqueued", success: true } : state.posts.at(-1) };
  }

  function read({ pathname: path, searchParams: query }, isSignedIn) {
    const maySee = ({ read_restricted, isLocked }) => !isLocked && (isSignedIn || !read_restricted);
    const show = (post) => ({ cooked: `<p>${post.raw}</p>`, yours: isSignedIn && post.user_id === OUR_USER, ...post });
    const posts = state.posts.filter((post) => maySee(state.categories.find(({ id }) => id === post.category_id)));
    const found = (thing, body) => (thing ? { body: body(thing) } : { status: 404 });
    const id = Number(/\d+/.exec(path)?.[0]);
    switch (path.replace(/\d+/, "N")) {
      case "/site.json":
        return { body: { categories: state.categories.filter((each) => maySee(each) && !each.isLazy) } };
      case "/session/current.json":
        return found(isSignedIn, () => ({ current_user: { id: OUR_USER, username: "hearsay" } }));
      case "/c/N/show.json": {
        const category = state.categories.find((each) => each.id === id);
        return category && !maySee(category) ? { status: 403 } : found(category, () => ({ category }));
      }
      case "/posts.json": {
        const before = Number(query.get("before") ?? state.lastId + 1);
        const all = posts.filter(({ hidden }) => !hidden && now.access !== "blank").reverse();
        const listed = state.listsWindows
          ? all.filter((post) => post.id <= before && post.id > before - 50)
          : all.filter((post) => post.id < before).slice(0, PAGE);
        return { body: { latest_posts: listed.map(show) } };
      }
      case "/latest.json": {
        const start = Number(query.get("page")) * PAGE;
        const topics = state.topics.toReversed().slice(start, start + PAGE);
        return { body: { topic_list: { topics, more_topics_url: topics.length === PAGE ? "/latest" : undefined } } };
      }
      case "/t/N.json":
        return found(topicOf(id), (topic) => ({
          ...topic,
          details: { can_create_post: !topic.closed },
          pending_posts: state.pending,
          post_stream: { stream: postsIn(id).map((post) => post.id) },
        }));
      case "/t/N/posts.json": {
        const wanted = postsIn(id).filter((post) => query.getAll("post_ids[]").includes(String(post.id)));
        return { body: { post_stream: { posts: wanted.map(show) } } };
      }
      case "/posts/by_number/N/1.json":
        return found(posts.filter((post) => idOf(post) === `topic-${id}`)[0], show);
      default:
        return found(posts.filter((post) => path === `/posts/${post.id}.json`)[0], show);
    }
  }

  const server = await standIn(async ({ method, url, headers, body }) => {
    await now.hook?.(++count);
    if (next.delete("throttled")) return { status: 429, headers: { "retry-after": "0" } };
    const given = headers["api-key"];
    if (given ? given !== key || now.access === "denied" : state.hasLoginWall) return { status: 403 };
    return state.intercept?.(method, url) ?? (method === "POST" ? create(JSON.parse(body)) : read(url, Boolean(given)));
  });

  return {
    state,
    add,
    find,
    requests: server.requests,
    config: { kind: "discourse", url: server.url },
    env: { DISCOURSE_API_KEY: key },
    post: open,
    reply: (thread, text, fields) => add(find(thread).topic_id, text, fields),
    edit: (id, raw) => void Object.assign(find(id), { raw, updated_at: stamp() }),
    remove: (id) => void state.posts.splice(state.posts.indexOf(find(id)), 1),
    setClosed: (id, closed) => void Object.assign(topicOf(find(id).topic_id), { closed }),
    ...switches,
    ownPosts: () => posted,
    close: server.close,
  };
}
