import { createHash } from "node:crypto";
import type { Attachment, Observation, PlanRun, PlanVerdict } from "../../../core/cases/plan.ts";
import { count, lastLines } from "../../../core/text.ts";
import { when } from "../../terminal/layout.ts";
import { STYLE } from "./html-style.ts";
import { describeObserved, escapeMarkup, type ShownCase, type ShownPlan, showPlan } from "./words.ts";

const SIGNS: Record<ShownCase["shown"] | PlanVerdict, string> = {
  pass: "✓",
  fail: "✕",
  blocked: "⊘",
  unobserved: "?",
  flaky: "≈",
  partial: "◐",
};
const ROLES: readonly Attachment["role"][] = ["expected", "observed", "difference"];
const CASES_OPEN = 10;
const LOG_LINES = 200;

/** One page that runs no script and loads nothing. */
export function planAsHtml(plan: PlanRun): string {
  const run = showPlan(plan);
  const digest = createHash("sha256").update(STYLE).digest("base64");
  const policy = `default-src 'none'; img-src data:; style-src 'sha256-${digest}'; base-uri 'none'; form-action 'none'`;
  const cases = run.cases.map((result, index) => caseCard(result, index < CASES_OPEN));
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${run.verdict} · hearsay verify · ${run.shortRevision}</title>
<style>${{ markup: STYLE }}</style>
</head>
<body>
${banner(run)}
<main>
${cases.length > 0 && html`<h2>${count(cases.length, "case")}</h2>`}
${cases}
${run.lists.map((list) => [nameList(list), "\n"])}</main>
<footer>Run <code>${run.run_id}</code> of revision <code>${run.revision}</code></footer>
</body>
</html>
`.markup;
}

function banner(run: ShownPlan): Markup {
  const { reason, place, modeNote } = run;
  return html`<header class="${run.verdict}">
<small>hearsay verify · ${run.shortRevision} · <time datetime="${run.started_at}">${when(run.started_at)} UTC</time></small>
<h1><span aria-hidden="true">${SIGNS[run.verdict]}</span> ${run.verdict}</h1>
${reason && html`<p>${reason}</p>`}
<p class="row">${run.tally.map(({ shown, amount }) => badge(shown, `${amount} ${shown}`))}</p>
${modeNote && html`<p class="note">${modeNote}</p>`}
${place && (run.environment.sandbox === "none" ? html`<p class="note">${place}</p>` : html`<small>${place}</small>`)}
</header>`;
}

function caseCard(result: ShownCase, isNearTop: boolean): Markup {
  const { id, file, scenario, priority, reason, handle, log, shown, duration, approval } = result;
  const facts = Object.entries({
    Why: reason,
    Flaky: result.flaky && "It has given two verdicts on one revision.",
    Chosen: result.chosen_because,
    File: html`<code>${file}</code>`,
    Handle: handle && html`<code>${handle}</code>`,
  });
  return html`<details class="case ${shown}"${isNearTop && shown !== "pass" && " open"}>
<summary>${badge(shown)}<span class="row"><b>${id}</b> ${result.flaky && shown !== "flaky" && badge("flaky")}
<small>${scenario}</small></span><small>${priority} · ${duration}</small></summary>
<div class="evidence">
<dl>${facts.map(([label, value]) => value && html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>
${result.expectations.map((each) => observationSection(each, reason))}
${approval && html`<p class="note">If what was observed is right: <code>${approval}</code></p>`}
${log.trim() && textFigure("end of the log", lastLines(log, LOG_LINES))}
</div>
</details>
`;
}

function observationSection(observation: Observation, caseReason: string | null): Markup {
  const { target, verdict, reason, expected, polls, baseline, attachments } = observation;
  const attached = ROLES.flatMap((role) => attachments.filter((each) => each.role === role));
  const notes = [polls > 1 && count(polls, "poll"), baseline].filter(Boolean).join(" · ");
  return html`<section>
<h3 class="row">${badge(verdict)} ${target} <small>${notes}</small></h3>
${reason && !caseReason?.endsWith(reason) && html`<p>${reason}</p>`}
<div class="beside">${textFigure("expected", expected)}${textFigure("observed", describeObserved(observation))}</div>
${attached.length > 0 && html`<div class="beside">${attached.map((each) => attachmentFigure(each, target))}</div>`}
</section>`;
}

function attachmentFigure({ role, media_type, base64 }: Attachment, target: string): Markup {
  if (media_type === "text/plain") return textFigure(`${role} text`, Buffer.from(base64, "base64").toString());
  const image = html`<img alt="${role} image of ${target}" src="data:image/png;base64,${base64}">`;
  return html`<figure><figcaption>${role} image</figcaption>${image}</figure>`;
}

function textFigure(caption: string, text: string): Markup {
  // A browser drops the first newline of a <pre>, so the text's own is kept.
  return html`<figure><figcaption>${caption}</figcaption><pre>\n${text || "(empty)"}</pre></figure>`;
}

function badge(shown: ShownCase["shown"], label: string = shown): Markup {
  return html`<span class="badge ${shown}"><span aria-hidden="true">${SIGNS[shown]}</span> ${label}</span>`;
}

function nameList({ heading, names }: ShownPlan["lists"][number]): Content {
  return names.length > 0 && html`<h2>${heading}</h2><ul>${names.map((name) => html`<li>${name}</li>`)}</ul>`;
}

interface Markup {
  markup: string;
}

type Content = Markup | string | false | null | undefined | Content[];

/** Every string put into the template is escaped; only what `html` itself made passes as markup. */
function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return { markup: parts.map((part, index) => part + render(values[index])).join("") };
}

function render(content: Content): string {
  if (!content) return "";
  if (typeof content === "string") return escapeMarkup(content);
  return Array.isArray(content) ? content.map(render).join("") : content.markup;
}
