// Commits, in terms of rules and of what was said for them.

import { h } from "./dom.js";
import { button, capped, empty, list, muted, plural, quote, section, sentence, shown } from "./parts.js";
import { kept, local } from "./state.js";

const COMMITS = 20;
const LINES = 8;

export function log() {
  const place = kept("history");
  const { limit = COMMITS } = place;
  const show = (found) => [
    commits(found),
    found.length >= limit &&
      button(
        "Show more",
        local(() => (place.limit = 2 * limit)),
      ),
  ];
  return section("What changed, newest first", shown("log", { limit }, show));
}

export function commits(found) {
  if (!found.length) return empty("Nothing is committed yet. Each change that you approve will be listed here.");
  return list("ruled log", found, (commit) => [
    h("strong", {}, commit.subject),
    muted(h("code", {}, commit.hash.slice(0, 7)), ` ${commit.author}, ${commit.time.slice(0, 10)}`),
    capped(
      LINES,
      [...commit.events.map(event), ...commit.skills.flatMap((skill) => lessons(skill, commit))],
      (lines) => lines,
    ),
    commit.more > 0 && muted(`And ${plural(commit.more, "more skill")}.`),
  ]);
}

const event = ({ skill, kind, rating, into, delta, note }) =>
  h(
    "p",
    {},
    `${skill} ${kind}`,
    rating !== undefined && ` ${rating}`,
    into && ` into ${into}`,
    delta !== undefined && ` (utility ${delta > 0 ? "+" : ""}${delta.toFixed(2)})`,
    note && `: ${note}`,
  );

function lessons(skill, { skills, author, time }) {
  if (skill.withheld) return [muted(`${skill.name} is withheld: ${skill.withheld}.`)];
  const line = (kind, sign, text) =>
    h("p", { class: kind }, `${sign} `, skills.length > 1 && `${skill.name}: `, sentence(text));
  const grounds = (text) =>
    skill.evidence
      .filter((record) => text === record.text || text.startsWith(`${record.text} `))
      .map(({ reason, sources }) => [
        reason && muted("Why: ", sentence(reason)),
        sources.map((each) => quote({ ...each, by: author, added: time })),
      ]);
  return [
    ...skill.removed.map((text) => line("removed", "−", text)),
    ...skill.replaced.map(([old, now]) => [line("removed", "−", old), line("added", "+", now), grounds(now)]),
    ...skill.added.map((text) => [line("added", "+", text), grounds(text)]),
    ...skill.confirmed.map((text) => [line("muted", "Said again:", text), grounds(text)]),
  ];
}
