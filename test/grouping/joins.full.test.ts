import { expect, test } from "vitest";
import { groupingProject, said, THEME } from "./project.ts";

async function groupsOf(rows: object[]) {
  const { add, groups } = await groupingProject();
  await add(...rows.map((row, index) => ({ source_id: String(index + 1), ...row })));
  return groups();
}

const messages = (texts: string[]) => texts.map((verbatim_excerpt) => ({ verbatim_excerpt }));

test.each([
  [THEME, "every time I restart, the dark theme resets"],
  ["My saved selection is gone after a restart", "Restarted the app and the selection I saved was lost"],
  ["Login is down", "login broken for everyone?"],
  ["Charged twice for order 1041", "I was charged twice, order 2210"],
  ["重启之后保存的选择不见了", "每次重启，保存的选择都会丢失"],
  ["登录失败", "今天无法登录"],
  ["ログインできません", "今日はログインに失敗します"],
  ["再起動すると設定が消えます", "設定が再起動のたびに消えてしまう"],
  ["サーバーとの同期が止まる", "サーバの同期が止まっています"],
  ["로그인이 안 돼요", "오늘 로그인을 할 수 없습니다"],
  ["재시작하면 다크모드 설정이 사라져요", "다크 모드 설정은 재시작할 때마다 사라집니다"],
])("joins %s / %s", async (...texts) => {
  expect(await groupsOf(messages(texts))).toEqual(["1 2"]);
});

test.each([
  ["Export to PDF fails", "Export to CSV fails"],
  ["The export button doesn't work on Windows", "Login button doesn't work at all"],
  ["The app crashes when I open settings", "App crashes while uploading a large photo"],
  ["导出PDF失败", "导出CSV失败"],
  ["ダウンロードができません", "アップロードができません"],
  ["通知が届かないので困っています", "画面が暗いので困っています"],
  ["알림이 작동하지 않습니다", "검색이 작동하지 않습니다"],
  ["결제 오류가 발생했습니다", "업로드 오류가 발생했습니다"],
  ["same here", "same here"],
])("keeps %s apart from %s", async (...texts) => {
  expect(await groupsOf(messages(texts))).toEqual(["1", "2"]);
});

test("short titled complaints about one thing join", async () => {
  const rows = [
    { title: "Theme resets", verbatim_excerpt: "Dark mode is gone after a restart." },
    { title: "Dark mode resets on restart", verbatim_excerpt: "I have to pick the theme every morning." },
  ];
  expect(await groupsOf(rows)).toEqual(["1 2"]);
});

test("titles that name only a symptom do not join", async () => {
  const rows = [
    { title: "App crashes", verbatim_excerpt: "When I rotate a photo." },
    { title: "Crashing", verbatim_excerpt: "On the invoice tab." },
  ];
  expect(await groupsOf(rows)).toEqual(["1", "2"]);
});

test("one complaint about two sites is two problems, and one person's list does not join", async () => {
  const sites = ["www.example.com - Images do not load", "www.example.org - Images do not load"];
  expect(await groupsOf(sites.map((title) => ({ title })))).toEqual(["1", "2"]);
  const list = [
    { title: "Sidebar icons are missing", verbatim_excerpt: "Only grey squares show beside my folders." },
    {
      title: "Sidebar icons, badges and tooltips are missing",
      verbatim_excerpt: "Hovering over anything does nothing.",
    },
  ];
  expect(await groupsOf(list)).toEqual(["1 2"]);
  expect(await groupsOf(list.map((row) => ({ ...row, author: "ann" })))).toEqual(["1", "2"]);
});

test("a series stays apart, however alike its bodies", async () => {
  const titles = ["Upgrade react to 19", "Upgrade react to 20", "Upgrade vite to 7", "Upgrade react-dom to 19"];
  const rows = titles.map((title) => ({ title, verbatim_excerpt: "Part of the quarterly dependency refresh." }));
  expect(await groupsOf(rows)).toEqual(["1", "2", "3", "4"]);
});

test("the same long title joins reports whose stories differ", async () => {
  const story = (word: string) => Array.from({ length: 30 }, (_, at) => `${word}${at}`).join(" ");
  const title = "Cannot add the node because its parent was removed from the outline store";
  expect(await groupsOf(["one", "two"].map((word) => ({ title, verbatim_excerpt: story(word) })))).toEqual(["1 2"]);
});

test("long titles that differ only in where the work is stay apart", async () => {
  const titles = ["core", "the admin web console"].map((place) => `Replace deprecated logging helpers in ${place}`);
  const rows = titles.map((title) => ({ title, verbatim_excerpt: "Use `log.info()`, as agreed at the last meeting." }));
  expect(await groupsOf(rows)).toEqual(["1", "2"]);
});

test("long reports join only as near copies, and are otherwise suggested", async () => {
  const log = Array.from({ length: 60 }, (_, line) => `frame${line}`).join(" ");
  const { add, groups, cluster } = await groupingProject();
  await add(
    said("1", log, { title: "Compiler panics on nested closures" }),
    said("2", `${log} nightly`, { title: "Compiler panics on nested closures" }),
    said("3", log, { title: "Compiler panics while linking" }),
  );
  expect(await groups()).toEqual(["1 2", "3"]);
  expect((await cluster("3")).matches).toMatchObject([{ cluster_id: (await cluster("1")).cluster_id }]);
});

test("a report that is like only a later one of a problem starts no chain", async () => {
  const steps = Array.from({ length: 9 }, (_, from) => [0, 1, 2, 3, 4].map((at) => `word${from + at}`).join(" "));
  expect(await groupsOf(messages(steps.slice(3, 5)))).toEqual(["1 2"]);
  expect((await groupsOf(messages(steps))).length).toBeGreaterThanOrEqual(3);
});

test("a report that a person merged in speaks for its problem", async () => {
  const { add, call, cluster, groups } = await groupingProject();
  await add(said("1", THEME), said("2", "Night colours are forgotten"));
  await call("cluster merge", {
    cluster_id: (await cluster("1")).cluster_id,
    others: [(await cluster("2")).cluster_id],
  });
  await add(said("3", "It has forgotten the night colours"));
  expect(await groups()).toEqual(["1 2 3"]);
});

test("only a likely match is suggested, with its chance, and one stored without a chance goes by its score", async () => {
  const { add, cluster, signal, store } = await groupingProject();
  const titled = (id: string, title: string) => said(id, `See \`log${id}\`.`, { title });
  await add(titled("1", "Invoice export drops the currency column"), titled("2", "Sort the sidebar by column"));
  await add(titled("3", "Currency column missing from invoice export"));
  expect((await signal("2")).similar).toMatchObject([{ source_id: "1" }]);
  expect((await cluster("2")).matches).toEqual([]);
  const [match, ...others] = (await cluster("3")).matches;
  expect([match.source_id, others]).toEqual(["1", []]);
  expect(match.chance).toBeGreaterThan(0.25);

  const similar = [0.7, 0.18].map((score, at) => ({ signal_id: `s-${at + 1}`, source_id: "", score, reasons: [] }));
  await store.db.updateTable("signals").set({ similar }).where("source_id", "=", "3").execute();
  expect((await cluster("3")).matches).toMatchObject([{ signal_id: "s-1", chance: expect.closeTo(0.49) }]);
});

test.each([
  ["is new", "calendar", 1],
  ["has always been common", "backup", 12],
])("wordy complaints on one day about a subject that %s", async (_, earlierSubject, problems) => {
  const { add, signal } = await groupingProject();
  const wordy = (subject: string, id: number, created_at: string) =>
    said(String(id), `${subject} ${Array.from({ length: 2 + (id % 2) }, (_, at) => `aside${id}x${at}`).join(" ")}`, {
      created_at,
    });
  const ids = Array.from({ length: 12 }, (_, at) => at);
  await add(
    ...ids.map((id) => wordy(earlierSubject, 100 + id, `2025-${String(id + 1).padStart(2, "0")}-01T09:00:00.000Z`)),
  );
  await add(said("first", "The backup is broken"), ...ids.map((id) => wordy("backup", id, "2026-10-19T10:00:00.000Z")));
  const homes = await Promise.all(ids.map(async (id) => (await signal(String(id))).cluster_id));
  expect(new Set(homes).size).toBe(problems);
});

test("template text makes no match", async () => {
  const form = (text: string) => `<!-- Search first -->\n### What happened\n${text}\n- [x] I read the guide`;
  const { add, signal } = await groupingProject();
  await add(said("1", form("Fonts are blurry")), said("2", form("Uploads stall")));
  expect((await signal("2")).similar).toEqual([]);
});

test("a flood about one outage becomes one problem", async () => {
  const cries = [
    "Sync server is down",
    "sync server not working",
    "is the sync server broken?",
    "can't reach the sync server",
  ];
  const asides = ["", "from Berlin", "since noon", "on my phone", "ugh", "at the office", "for my whole team"];
  const rows = Array.from({ length: 140 }, (_, at) => `${cries[at % 4]} ${asides[at % 7]}`);
  expect(await groupsOf(messages(rows))).toHaveLength(1);
});

const OUTAGE = [
  ["Can't log in", "It just spins and then shows an error."],
  ["Login is down", "Nobody on my team gets past the first screen."],
  ["Unable to sign in", "Worked fine yesterday evening."],
  ["Login gives 502", "Tried Firefox and Chrome."],
  ["Login not working", "I have a deadline, please help."],
  ["502 bad gateway on login", "Started about ten minutes ago."],
  ["Sign-in broken", "Cleared my cookies, no luck."],
  ["Cannot login since this morning", "My password is right."],
  ["Login fails", "Phone and laptop alike."],
  ["Login page times out", "Is there a status page?"],
  ["Logging in is broken", "From Brazil, if that matters."],
  ["Can't log in to my account", "The wheel turns for ever."],
] as const;
const UNRELATED = [
  "Export to PDF is broken",
  "Search is not working",
  "The login button has a typo in its German label",
];

test.each([
  ["messages", (title: string) => ({ verbatim_excerpt: title })],
  ["titled reports", (title: string, verbatim_excerpt: string) => ({ title, verbatim_excerpt })],
])("a flood of %s in many words becomes one problem, and takes nothing else in", async (_, row) => {
  const flood = Array.from({ length: 60 }, (_, at) =>
    row(OUTAGE[at % 12]?.[0] ?? "", OUTAGE[(at * 5 + Math.floor(at / 12)) % 12]?.[1] ?? ""),
  );
  const groups = await groupsOf([...flood, ...UNRELATED.map((text) => row(text, ""))]);
  expect(groups.filter((group) => group.includes(" "))).toHaveLength(1);
  expect(groups.filter((group) => !group.includes(" "))).toEqual(["61", "62", "63"]);
});

test.each([
  [0.6, ["1", "2"]],
  [0.4, ["1 2"]],
])("a complaint and a wish of confidence %d group as %j", async (confidence, groups) => {
  const rows = [
    { verbatim_excerpt: "Dark mode is not working", confidence: 0.6 },
    { verbatim_excerpt: "Please add dark mode", kind: "feature_request", confidence },
  ];
  expect(await groupsOf(rows)).toEqual(groups);
});

test.each([
  [
    "La aplicación no abre en mi teléfono y no sé que hacer",
    "Je ne peux pas imprimer la facture de la semaine que je veux",
  ],
  ["Ich kann die Rechnung nicht mehr drucken", "Ich kann mich seit gestern nicht mehr anmelden"],
  ["Não consigo imprimir a minha fatura", "Eu não consigo entrar na minha conta nova"],
  ["Я не могу войти в приложение", "Я не могу распечатать счёт в приложение"],
])("function words do not join %s to %s", async (...texts) => {
  expect(await groupsOf(messages(texts))).toEqual(["1", "2"]);
});

test("the subject of another language still joins", async () => {
  const texts = ["No puedo imprimir la factura", "Error al imprimir una factura desde el móvil"];
  expect(await groupsOf(messages(texts))).toEqual(["1 2"]);
});
