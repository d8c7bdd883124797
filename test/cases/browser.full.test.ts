import { expect, type TestContext, test } from "vitest";
import { findChromium } from "../../src/verify/cases/browser/chromium.ts";
import { filesOnDisk } from "../../src/verify/cases/source.ts";
import { realSandbox } from "../support/counterparts.ts";
import { write } from "../support/repository.ts";
import { folderWith, HOME, run, sees } from "./run-support.ts";

const SHOP = `
const pages = {
  "/": '<a href="/form">Order</a>',
  "/form": '<form action="/order"><select name="size"><option>small<option>large</select><input name="who"></form>',
  "/order": \`<p id="state">waiting</p><p id="hidden" hidden>done</p><button onclick="confirm('Sure?') && pay()">Pay</button>
    <p id="where"></p>
    <div id="card" style="width: 200px; height: 100px">Thanks
      <div id="code" style="height: 20px">\${Math.random()}</div>
      <div style="width: 20px; height: 20px; background: \${process.env.COLOUR ?? "navy"}"></div>
    </div>
    <script>
      const pay = () => setTimeout(() => state.textContent = "paid", 200);
      where.textContent = [new Date(0).toLocaleString(), innerWidth].join(" ");
    </script>\`,
};
require("node:http").createServer(({ url }, response) => {
  const page = pages[url.split("?")[0]];
  response.writeHead(page ? 200 : 404, { "content-type": "text/html" }).end(page ?? "Not here");
}).listen(process.env.HEARSAY_PORT, "127.0.0.1");
`;
const services = [{ run: "node shop.cjs", ready: { port: "$HEARSAY_PORT" } }];

function shop({ skip }: TestContext) {
  const chromium = findChromium();
  return "missing" in chromium ? skip(chromium.missing) : folderWith({ "shop.cjs": SHOP });
}

test("in the sandbox, steps lead to a handle and probes read what is visible", async (context) => {
  const root = shop(context);
  const steps = [
    { click: "text=Order" },
    { goto: "/form" },
    { select: { selector: "select", option: "large" } },
    { fill: { selector: "input", text: "$WHO" } },
    { press: "Enter" },
    { wait_for: "#state" },
    { click: "button" },
  ];
  const result = await run(
    {
      services,
      timezone: "Asia/Tokyo",
      locale: "de_DE",
      env: { WHO: "ada" },
      trigger: { browser: { url: HOME, viewport: { width: 500, height: 400 }, steps }, handle: "who=(\\w+)" },
      expects: [
        sees({ page: "#state" }, { equals: "paid" }, { until: { equals: "paid" }, deadline: "20s" }),
        sees({ page: "#where" }, { equals: "1.1.1970, 09:00:00 500" }),
        sees("trigger", { status: 200, contains: ["/order?size=large", "Thanks"] }),
        sees({ page: "#state" }, { equals: "refunded" }),
        sees({ page: "#hidden" }, { equals: "done" }),
      ],
    },
    { root, sandbox: await realSandbox(context, root) },
  );
  expect(result).toMatchObject({ handle: "ada", verdicts: ["pass", "pass", "pass", "fail", "unobserved"] });
});

test("a screenshot is unobserved until it has a baseline, and then shows what changed outside its masks", async (context) => {
  const root = shop(context);
  const card = (changes = {}) =>
    sees({ page: "#card" }, { screenshot: { baseline: "card.png", mask: "#code", ...changes } });
  const look = (expects: object[], env = {}) =>
    run({ services, env, trigger: { browser: `${HOME}/order` }, expects }, { root }, filesOnDisk(root));

  const [first] = (await look([card()])).expectations;
  expect(first).toMatchObject({ verdict: "unobserved", baseline: "hearsay/baselines/card.png" });
  write(root, {
    [first.baseline]: Buffer.from(first.attachments[0].base64, "base64"),
    "hearsay/baselines/broken.png": "not an image",
  });

  const same = await look([
    card(),
    card({ mask: [] }),
    card({ mask: ["#code", "#gone"] }),
    card({ baseline: "broken.png" }),
  ]);
  expect(same.verdicts).toEqual(["pass", "fail", "unobserved", "unobserved"]);
  expect(same.expectations[2].reason).toBe("the mask #gone matches nothing visible");

  const changed = await look([card({ tolerance: 0.01 }), card({ tolerance: 0.03 })], { COLOUR: "orange" });
  expect(changed.verdicts).toEqual(["fail", "pass"]);
  expect(changed.reason).toContain("400 of 20000 pixels differ (2%)");
  expect(changed.expectations[0].attachments.map(({ role }) => role)).toEqual(["observed", "expected", "difference"]);
});

test.for([
  [{ click: "#gone" }, "step 1, click #gone: it ran out of time"],
  [{ goto: "about:blank" }, "not an http or https address"],
  [{ goto: "/gone" }, "answered with status 404"],
] as const)("a visit that goes wrong at %j is blocked", async ([step, reason], context) => {
  const trigger = { browser: { url: HOME, steps: [step] }, timeout: "6s" };
  const expects = [sees({ page: "body" }, { matches: "." })];
  const result = await run({ services, trigger, expects }, { root: shop(context) });
  expect(result).toMatchObject({ verdict: "blocked", reason: expect.stringContaining(reason) });
});
