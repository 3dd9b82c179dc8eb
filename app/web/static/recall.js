// What an agent would be given for a task, and the links that lead from its words to skills.

import { h, svg } from "./dom.js";
import {
  columns,
  empty,
  form,
  heading,
  input,
  muted,
  number,
  plural,
  row,
  section,
  shown,
  skillLink,
  submit,
} from "./parts.js";
import { kept, local } from "./state.js";

const EDGES = { match: "matches", entity: "both name", semantic: "alike", temporal: "history", causal: "cause" };
const ROW = 58;
const HOP = 34;

export function recall() {
  const place = kept("recall");
  const ask = local(() => (place.asked = { query: place.query, budget: Number(place.budget) || undefined }));
  return [
    heading("Recall", "See what an agent would be given for a task. Trying one here does not count as a use."),
    form(
      ask,
      row(
        input("A task, or an @mention", place, "query", {
          required: true,
          placeholder: "add a field to the API, or @pnpm",
        }),
        input("Budget in tokens", place, "budget", { type: "number", min: 1, placeholder: "The usual" }),
        submit("Recall", "primary"),
      ),
    ),
    place.asked && shown("pulse", place.asked, answer),
  ];
}

function answer({ query, paths, withheld, bundle }) {
  const shut = withheld.map(({ name, reason }) => ({ steps: [{ edge: "withheld", via: reason, to: name }] }));
  const all = nodes(query, [...paths, ...shut]);
  const legend = Object.entries(EDGES).map(([edge, label]) => h("span", { class: `key ${edge}` }, label));
  const leftOut = bundle.left_out.length > 0 && ` ${plural(bundle.left_out.length, "more item")} did not fit.`;
  return columns(
    "even",
    section(
      "What the agent gets",
      muted(`${number(bundle.tokens)} of ${plural(bundle.budget, "token")}.`, leftOut),
      bundle.text ? h("pre", {}, bundle.text) : empty(leftOut ? "Nothing fits this budget." : "Nothing bears on this."),
    ),
    section(
      "Linked skills",
      all.length > 1
        ? [h("p", { class: "facts" }, legend), graph(all)]
        : empty("None. Try a tool or a file that your skills name."),
    ),
  );
}

/** Each skill once, below the one that its last step came from. Each gets a row, so that no two labels can collide. */
function nodes(query, paths) {
  const names = new Set(paths.map(({ steps }) => steps.at(-1).to));
  const origin = ({ steps }) => (names.has(steps.at(-2)?.to) ? steps.at(-2).to : null);
  const children = Map.groupBy(paths, origin);
  const below = (parent, name) =>
    (children.get(name) ?? []).flatMap(({ steps, score }) => {
      const node = { ...steps.at(-1), score, parent, depth: parent.depth + 1 };
      return [node, ...below(node, node.to)];
    });
  const root = { to: query, depth: 0, score: 1 };
  return [root, ...below(root, null)].map((node, index) =>
    Object.assign(node, { x: 20 + node.depth * HOP, y: (index + 0.5) * ROW }),
  );
}

function graph(all) {
  const part = (node, ...shapes) => svg("g", { class: node.edge, "--depth": node.depth }, shapes);
  const edge = ({ parent, x, y }) =>
    svg("path", { d: `M${parent.x} ${parent.y}V${y - 24}Q${parent.x} ${y} ${parent.x + 24} ${y}H${x}` });
  const dot = ({ x, y, score = 0 }) => [
    svg("circle", { class: "glow", cx: x, cy: y, r: 7 + 12 * score }),
    svg("circle", { cx: x, cy: y, r: 5 }),
  ];
  const named = ({ edge, to, via, score }) => [
    h("span", {}, edge === "withheld" ? to : skillLink(to), " ", h("small", {}, score?.toFixed(2))),
    h("small", { title: via }, `${EDGES[edge] ?? edge}: ${via}`),
  ];
  const label = (node) =>
    h("li", { "--indent": `${node.x + 26}px` }, node.parent ? named(node) : h("strong", {}, node.to));
  const edges = all.slice(1).toReversed();
  return h(
    "div",
    { class: "graph", "--row": `${ROW}px` },
    svg(
      "svg",
      { "aria-hidden": true },
      edges.map((node) => part(node, edge(node))),
      all.map((node) => part(node, dot(node))),
    ),
    h("ul", {}, all.map(label)),
  );
}
