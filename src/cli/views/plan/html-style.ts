export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --well: #f3f4f7; --line: #dcdfe5; --ink: #1b1f27;
  --soft: #5a6372; --pass: #17733a; --fail: #c0232c; --blocked: #6b3fc4; --unobserved: #8a5a00; --flaky: #0b6a94 }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1217; --card: #181c23; --well: #11141a; --line: #2d333d; --ink: #e6e9ee; --soft: #9aa4b2;
    --pass: #5cc981; --fail: #ff8585; --blocked: #bda2ff; --unobserved: #e8b650; --flaky: #6cc5ee }
}
.pass { --tone: var(--pass) } .fail { --tone: var(--fail) } .blocked { --tone: var(--blocked) }
.unobserved, .partial { --tone: var(--unobserved) } .flaky { --tone: var(--flaky) }
* { box-sizing: border-box }
body { margin: 0 auto; max-width: 72rem; padding: 2.5rem 1.25rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1, h2, h3, p, pre, figure, dl, dd { margin: 0 }
h1 { color: var(--tone); font-size: 2.25rem; line-height: 1.2; text-transform: capitalize }
h2 { margin: 2rem 0 .6rem; font-size: 1rem }
h3 { font-size: .95rem }
header { display: grid; gap: .6rem; padding: 1.5rem; border-top: 4px solid var(--tone) }
header, .case, ul { background: var(--card); border-radius: 8px; box-shadow: 0 0 0 1px var(--line) }
small, dt, figcaption, footer { color: var(--soft); font-size: .85rem; font-weight: 400 }
footer { margin-top: 2rem }
time { white-space: nowrap }
code, pre, li { font: .85rem/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace }
pre { max-height: 22rem; overflow: auto; padding: .6rem .75rem; border: 1px solid var(--line); border-radius: 6px;
  background: var(--well); white-space: pre-wrap }
ul { margin: 0; padding: .75rem 1rem; max-height: 20rem; overflow: auto; list-style: none }
.row { display: flex; flex-wrap: wrap; gap: .3rem .6rem; align-items: baseline }
.badge { padding: .05rem .6rem; border: 1.5px solid var(--tone); border-radius: 4px; color: var(--tone);
  font-size: .8rem; font-weight: 650; white-space: nowrap }
.badge.pass { border-color: transparent; background: var(--well); font-weight: 500 }
.badge.fail { background: var(--tone); color: var(--card) }
.badge.unobserved { border-style: dashed }
.badge.flaky { border-style: dotted; border-radius: 1rem }
.case { margin-bottom: .75rem; border-left: 4px solid var(--tone) }
.case.pass { margin-bottom: .35rem; border-left-color: transparent }
summary { display: grid; grid-template-columns: 7.5rem 1fr auto 1rem; gap: .75rem; align-items: baseline;
  padding: .6rem 1rem; cursor: pointer }
summary > .badge { justify-self: start }
summary::-webkit-details-marker { display: none }
summary::after { content: "+"; color: var(--soft); text-align: right }
[open] > summary::after { content: "−" }
.evidence { display: grid; gap: 1rem; padding: 1rem; border-top: 1px solid var(--line) }
.evidence section { display: grid; gap: .5rem }
dl { display: grid; grid-template-columns: 7.5rem 1fr; gap: .15rem .75rem; align-items: baseline }
.beside { display: grid; grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr)); gap: .75rem }
figcaption { margin-bottom: .2rem }
figcaption::first-letter { text-transform: uppercase }
img { display: block; max-width: 100%; border: 1px solid var(--line); border-radius: 6px }
.note { padding: .5rem .75rem; border-left: 3px solid var(--soft); background: var(--well) }
header .note { padding: 0 .6rem; background: none; font-size: .9rem }
@media (max-width: 40rem) {
  body { padding: 1rem .6rem }
  summary { grid-template-columns: 1fr auto 1rem; gap: .25rem }
  summary > .row { grid-area: 2 / 1 / 3 / 4 }
  dl { grid-template-columns: 5rem 1fr }
}
`;
