import { expect, test } from "vitest";
import { htmlToText } from "../../src/adapters/markup/html.ts";
import { slackToText } from "../../src/adapters/markup/slack.ts";

test.each([
  ["<p>One<br>\ntwo &amp; caf&eacute;</p>\n<p>1 < 2</p>", "One\ntwo & café\n\n1 < 2"],
  [
    "<p>Run <code>a &lt;b&gt;</code></p><pre><code>if x:\n  y\n</code></pre>ok",
    "Run `a <b>`\n\n```\nif x:\n  y\n```\n\nok",
  ],
  [
    '<a href="https://a.test/?a&amp;b">log</a> <a href="https://b.test">https://b.test</a>',
    "log (https://a.test/?a&b) https://b.test",
  ],
  ['<aside class="quote no-group"><aside class="quote">a</aside>b</aside><p>Me too</p>', "Me too"],
  ['<a class="mention" href="/u/ann">@ann</a> <img class="emoji" src="/e.png" alt=":tada:">', "@ann :tada:"],
  ["<ul>\n<li>a</li>\n<li>b</li></ul><script>x</script><!-- y -->", "- a\n- b"],
])("reads the HTML %j", (html, text) => {
  expect(htmlToText(html)).toBe(text);
});

test.each(["<a", '<a "', "<b>", "<!--", "<a href=x>y", "<br>"])("gets through a megabyte of %j", (piece) => {
  expect(htmlToText(`start${piece.repeat(1_000_000 / piece.length)}`)).toMatch(/^start/);
});

test("reads Slack's mentions, links and escapes", () => {
  expect(
    slackToText("<@U1> <#C1|help> <!here> <https://a.test|log> <http://setup.py|setup.py> &lt;b&gt; &amp;lt;"),
  ).toBe("@U1 #help @here log (https://a.test) setup.py <b> &lt;");
});
