import { block } from "./block.js";
import { costs } from "./costs.js";
import { h } from "./dom.js";
import { log } from "./history.js";
import { heading } from "./parts.js";
import { tidy } from "./tidy.js";

const PAGES = [
  ["costs", "Cost and use", costs],
  ["tidy", "Tidy", tidy],
  ["block", "AGENTS.md", block],
  ["history", "History", log],
];

export function upkeep(asked) {
  const [current, , page] = PAGES.find(([key]) => key === asked) ?? PAGES[0];
  const tab = ([key, title]) => h("a", { href: `#/upkeep/${key}`, "aria-current": key === current && "page" }, title);
  return [
    heading("Upkeep", "Keep the skills few, short and true."),
    h("nav", { class: "tabs", "aria-label": "Upkeep" }, PAGES.map(tab)),
    page(),
  ];
}
