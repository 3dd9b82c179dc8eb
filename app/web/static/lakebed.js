import { call } from "./api.js";
import { fill, h } from "./dom.js";
import {
  button,
  empty,
  field,
  heading,
  muted,
  outlet,
  plural,
  sentence,
  skillLink,
  tag,
  utility,
  withheld,
} from "./parts.js";

const PAUSE_MS = 250;

export function lakebed(query) {
  const results = outlet();
  const search = h("input", { type: "search", value: query, placeholder: "A task, a tool or a name" });
  let timer;
  search.addEventListener("input", () => {
    history.replaceState(null, "", `#/lakebed/${encodeURIComponent(search.value)}`);
    clearTimeout(timer);
    timer = setTimeout(() => results.load(() => skillGrid(search.value)), PAUSE_MS);
  });
  results.load(() => skillGrid(query));
  return [
    heading("Lakebed", "What has settled out of your conversations."),
    field("Search the skills", search),
    results,
  ];
}

async function skillGrid(query) {
  const { total, cards } = await call("cards", { query, start: 0 });
  if (!total && query) return empty("No skill matches. Try the name of a tool or a file.");
  if (!total) return empty("The bank is empty.", h("a", { href: "#/compile" }, "Compile your first transcript"), ".");
  const grid = h("ul", { class: "cards" }, cards.map(card));
  const rest = outlet();
  const offerMore = () => grid.children.length < total && button("Show more", () => rest.load(extend));
  async function extend() {
    const added = (await call("cards", { query, start: grid.children.length })).cards.map(card);
    grid.append(...added);
    added[0]?.querySelector("a")?.focus();
    return offerMore();
  }
  return [h("p", { class: "muted", role: "status" }, plural(total, "skill")), grid, fill(rest, offerMore())];
}

function card(skill) {
  if (skill.withheld) return h("li", { class: "card withheld" }, withheld(skill.name, skill.withheld));
  const abstract = skill.abstract ? h("p", { class: "abstract" }, sentence(skill.abstract)) : muted("No description.");
  return h("li", { class: "card" }, h("h2", {}, skillLink(skill.name)), abstract, facts(skill));
}

export const facts = (skill) =>
  h(
    "p",
    { class: "facts" },
    [...new Set([skill.memory_type, skill.bank, skill.sensitivity])].map((text) => text && tag(text)),
    utility(skill.utility),
  );
