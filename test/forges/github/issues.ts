import { type Call, FORBIDDEN, failure, NOT_FOUND, ok, pageOf, type Routes } from "./answers.ts";

const ARCHIVED = failure(403, "Repository was archived so is read-only.");
const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** Issues, comments, labels, reactions, and who may do what. */
export function issues(hub): Routes {
  const { posts, all } = hub;
  Object.assign(hub, {
    labels: [],
    /** Those who may write. A private member's posts do not show it. */
    writers: [] as string[],
    admins: [] as string[],
    /** Asking about collaborators takes write access. Anyone may list assignees. */
    mayListCollaborators: true,
    /** Moves an issue to another repository of the same owner, where it has the number 99. */
    transfer(number: number) {
      transferred.set(String(number), show(posts.get(String(number))));
      hub.remove(String(number));
    },
  });
  const transferred = new Map();
  const staff = () => [...hub.admins, ...hub.writers];
  const userOf = (login) => login && { login, type: login.endsWith("[bot]") ? "Bot" : "User" };
  const findLabel = (name) => hub.labels.find((label) => same(label.name, name));

  function show(post) {
    const { id, n, thread } = post;
    const { isPull } = posts.get(thread ?? id) ?? {};
    const page = `${hub.web}/${isPull ? "pull" : "issues"}/${thread ?? id}`;
    const common = {
      id: n,
      body: post.body,
      user: userOf(post.login),
      author_association: post.role,
      created_at: post.created,
      updated_at: post.updated,
    };
    if (thread)
      return { ...common, html_url: `${page}#issuecomment-${n}`, issue_url: `${hub.repoUrl}/issues/${thread}` };
    const pull = isPull && hub.pulls?.find(({ number }) => number === n);
    return {
      ...common,
      number: n,
      title: post.title ?? "",
      state: post.closed ? "closed" : "open",
      state_reason: post.reason ?? null,
      closed_by: (post.closed && userOf(post.closedBy)) || null,
      closed_at: (post.closed && post.closedAt) || null,
      locked: Boolean(post.locked),
      labels: post.labels ?? [],
      reactions: { "+1": post.votes ?? 0 },
      html_url: page,
      ...(pull && { title: pull.title, body: pull.body ?? null, state: pull.state, draft: Boolean(pull.draft) }),
      ...(isPull && { pull_request: { html_url: page, merged_at: pull?.merged_at ?? null } }),
    };
  }

  function list(url: URL, rows) {
    const { since = "", sort, direction } = Object.fromEntries(url.searchParams);
    const kept = hub.access === "blank" ? [] : rows.filter(({ updated }) => updated >= since);
    if (sort === "updated") kept.sort((a, b) => (a.updated > b.updated) - (a.updated < b.updated));
    if (direction === "desc") kept.reverse();
    // Only an issue that is asked for by itself says who closed it.
    return pageOf(
      hub,
      url,
      kept.map(show).map(({ closed_by: _, ...row }) => row),
    );
  }

  const onIssue = (handle) => (call: Call) => {
    const { number } = call.params;
    if (transferred.has(number))
      return failure(301, "Moved Permanently", { location: `${hub.api_url}/repos/acme/elsewhere/issues/${number}` });
    return posts.has(number) ? handle(posts.get(number), call) : failure(410, "This issue was deleted");
  };
  const onComment = (handle) => (call: Call) => {
    const post = posts.get(`comment-${call.params.id}`);
    return post ? handle(post, call) : NOT_FOUND;
  };
  const mayWrite = (login) => (login === hub.me ? hub.mayWrite : staff().includes(login));
  const asWriter = (handle) => (post, call: Call) =>
    hub.settings.archived ? ARCHIVED : mayWrite(call.login) ? handle(post, call) : FORBIDDEN;
  const authored = (login) => ({ login, role: staff().includes(login) ? "MEMBER" : "NONE" });
  function changed(post, fields) {
    hub.change(post.id, fields);
    return show(post);
  }
  function createLabel({ name, color = "ededed", description = null }) {
    hub.labels.push({ id: (hub.labels.at(-1)?.id ?? 0) + 1, name, color, description });
    return hub.labels.at(-1);
  }

  return {
    "GET /assignees": () => ok(staff().map((login) => ({ login }))),
    "GET /collaborators": ({ login }) => {
      if (!login) return failure(401, "Requires authentication");
      if (!hub.mayListCollaborators) return failure(403, "Must have push access to view repository collaborators.");
      return ok(staff().map((login) => ({ login, permissions: { push: true } })));
    },
    "GET /collaborators/:login/permission": ({ params: { login } }) => {
      if (!hub.mayListCollaborators) return failure(403, "Must have push access to view collaborator permission.");
      const permission = hub.admins.includes(login) ? "admin" : mayWrite(login) ? "write" : "read";
      return ok({ permission, role_name: permission, user: { login } });
    },

    "GET /issues": ({ url }) =>
      list(
        url,
        all("issue", ({ closed }) => url.searchParams.get("state") === "all" || !closed),
      ),
    "POST /issues": ({ input: { title, body }, login }) =>
      ok(show(posts.get(hub.add("issue", body, { title, ...authored(login) }))), 201),
    "GET /issues/:number": onIssue((post) => ok(show(post))),
    "GET /api/v3/repos/acme/elsewhere/issues/:number": ({ params }) =>
      ok({ ...transferred.get(params.number), number: 99, html_url: `${hub.origin}/acme/elsewhere/issues/99` }),
    "PATCH /issues/:number": onIssue((post, { input: { state, state_reason, ...text }, login }) => {
      if (hub.settings.archived) return ARCHIVED;
      if (login !== post.login && !mayWrite(login)) return FORBIDDEN;
      const closed = state === "closed";
      const isNews = state && closed !== Boolean(post.closed);
      const reason = closed ? (state_reason ?? "completed") : "reopened";
      return ok(
        changed(post, { ...text, ...(isNews && { closed, closedBy: login, closedAt: hub.tick(true), reason }) }),
      );
    }),
    "PUT /issues/:number/lock": onIssue(asWriter((post) => changed(post, { locked: true }) && { status: 204 })),

    "GET /issues/comments": ({ url }) => list(url, all("comment")),
    "GET /issues/:number/comments": onIssue(({ id }, { url }) =>
      list(
        url,
        all("comment", ({ thread }) => thread === id),
      ),
    ),
    "POST /issues/:number/comments": onIssue((post, { input, login }) => {
      if (hub.settings.archived) return ARCHIVED;
      if (post.locked && !mayWrite(login)) return failure(403, "Unable to create comment because issue is locked.");
      return hub.meetFate(FORBIDDEN, () => ok(show(posts.get(hub.reply(post.id, input.body, authored(login)))), 201));
    }),
    "GET /issues/comments/:id": onComment((post) => ok(show(post))),
    "PATCH /issues/comments/:id": onComment((post, { input }) =>
      hub.settings.archived ? ARCHIVED : ok(changed(post, { body: input.body, edited: hub.tick(true) })),
    ),
    "DELETE /issues/comments/:id": onComment((post) => posts.delete(post.id) && { status: 204 }),
    "GET /issues/comments/:id/reactions": onComment((post) => ok(post.reactions ?? [])),
    "POST /issues/comments/:id/reactions": onComment((post, { input: { content }, login }) => {
      post.reactions ??= [];
      const given = post.reactions.find((each) => each.content === content && each.user.login === login);
      if (!given) post.reactions.push({ content, user: userOf(login) });
      return ok(given ?? post.reactions.at(-1), given ? 200 : 201);
    }),

    "GET /labels": ({ url }) => pageOf(hub, url, hub.labels),
    "POST /labels": ({ input, login }) => {
      if (!mayWrite(login)) return FORBIDDEN;
      return !input.name || findLabel(input.name) ? failure(422, "Validation Failed") : ok(createLabel(input), 201);
    },
    "DELETE /labels/:name": ({ params: { name } }) => {
      const others = (labels) => labels?.filter((label) => !same(label.name, name));
      hub.labels = others(hub.labels);
      for (const post of all("issue")) post.labels = others(post.labels);
      return { status: 204 };
    },
    "POST /issues/:number/labels": onIssue(
      asWriter((post, { input }) => {
        const added = input.labels.map((name) => findLabel(name) ?? createLabel({ name }));
        return ok(changed(post, { labels: [...new Set([...(post.labels ?? []), ...added])] }).labels);
      }),
    ),
    "DELETE /issues/:number/labels/:name": onIssue(
      asWriter((post, { params }) => {
        const labels = (post.labels ?? []).filter(({ name }) => !same(name, params.name));
        return labels.length === (post.labels ?? []).length
          ? failure(404, "Label does not exist")
          : ok(changed(post, { labels }).labels);
      }),
    ),
  };
}
