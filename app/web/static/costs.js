// What the skills cost in tokens, and whether they are used and heeded.

import { call } from "./api.js";
import { h, svg } from "./dom.js";
import {
  bar,
  button,
  capped,
  columns,
  empty,
  link,
  list,
  muted,
  number,
  plural,
  quote,
  section,
  sentence,
  shown,
  skillLink,
  tag,
} from "./parts.js";
import { act } from "./state.js";

const LISTED = 12;
const CHART = { width: 240, height: 48, margin: 5 };

export const costs = () => [
  section("What it costs", shown("economy", {}, economy)),
  shown("usage", {}, usage),
  columns(
    "even",
    section("Utility over time", shown("utility", {}, utilities)),
    section("Rules that had to be repeated", shown("repeated", {}, repeated)),
  ),
];

function economy({ skills, transcripts, learned, tokens }) {
  if (!skills) return empty("There is nothing to measure yet.", link("Learn from a conversation", "#/learn"), ".");
  const block = tokens.block ? `the block in AGENTS.md (${number(tokens.block)}), and ` : "";
  const ways = [
    [`In every conversation: ${block}each skill's name and description`, tokens.always],
    ["For a task: a typical recall", tokens.recall],
    [`For comparison: ${plural(skills, "skill")} loaded whole`, tokens.skills],
  ];
  const most = Math.max(1, ...ways.map(([, cost]) => cost));
  const origin = `${plural(transcripts, "conversation")} of ${plural(tokens.transcripts, "token")}`;
  return [
    muted("Estimated tokens, measured on these skills."),
    list("chart", ways, ([label, cost]) => [h("span", {}, label), h("strong", {}, number(cost)), bar(cost / most)]),
    transcripts > 0 &&
      muted(`${origin} became ${plural(learned.skills, "skill")} of ${plural(learned.tokens, "token")}.`),
  ];
}

function usage(skills) {
  const unused = skills.filter((skill) => !skill.recalled).length;
  const cells = (kind, contents) =>
    h(
      "tr",
      {},
      contents.map((content) => h(kind, {}, content)),
    );
  const line = ({ name, always, tokens, recalled, in_block }) =>
    cells("td", [
      [skillLink(name), in_block && [" ", tag("in AGENTS.md")]],
      number(always),
      number(tokens),
      recalled ?? "never",
    ]);
  const table = (some) =>
    h(
      "table",
      { class: "usage" },
      h("thead", {}, cells("th", ["Skill", "Tokens, always", "Tokens, whole", "Last recalled"])),
      h("tbody", {}, some.map(line)),
    );
  return (
    skills.length > 0 &&
    section(
      "Each skill",
      muted(
        `Never recalled in this clone: ${number(unused)} of ${number(skills.length)}. smb cannot see an agent read a skill or AGENTS.md by itself.`,
      ),
      capped(LISTED, skills, table),
    )
  );
}

function utilities(skills) {
  if (!skills.length) return empty("No skill has been assessed. Say on a skill's page whether it helped.");
  const show = (skill) => [skillLink(skill.name), spark(skill), h("strong", {}, skill.utility.toFixed(2))];
  return [
    muted("From its first assessment to today, lowest first. The dotted line is the neutral 0.5."),
    capped(LISTED, skills, (some) => list("ruled sparks", some, show)),
  ];
}

function spark({ points, utility }) {
  const { width, height, margin } = CHART;
  const start = Date.parse(points[0].time);
  const x = (time) => margin + ((width - 2 * margin) * (time - start)) / Math.max(1, Date.now() - start);
  const y = (value) => margin + (height - 2 * margin) * (1 - value);
  const marks = points.map((point) => ({
    cx: x(Date.parse(point.time)),
    cy: y(point.utility),
    r: 3,
    class: point.kind,
  }));
  const line = [[margin, y(0.5)], ...marks.map(({ cx, cy }) => [cx, cy]), [width - margin, y(utility)]];
  const told = points
    .map((point) => `${point.time.slice(0, 10)} ${point.kind}, ${point.utility.toFixed(2)}`)
    .join("; ");
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img" },
    svg("title", {}, told),
    svg("path", { d: `M0 ${y(0.5)}H${width}` }),
    svg("polyline", { points: line.join(" ") }),
    marks.map((mark) => svg("circle", mark)),
  );
}

function repeated(rules) {
  if (!rules.length) return empty("No rule was said again after it was learned.");
  const show = ({ skill, text, again }) => {
    const words = again.filter((said) => !said.assessed).map((said) => said.id);
    const assess = act("Committing…", () =>
      call("assess", { name: skill, verdict: "corrected", note: "Said again.", words }),
    );
    return [
      skillLink(skill),
      ": ",
      sentence(text),
      again.map(quote),
      words.length > 0 && button("Assess as corrected", assess),
    ];
  };
  return capped(LISTED, rules, (some) => list("ruled", some, show));
}
