// Every skill as a card, and search.

import { h } from "./dom.js";
import {
  button,
  empty,
  heading,
  input,
  link,
  muted,
  notice,
  plural,
  sentence,
  shown,
  skillLink,
  tag,
  bar,
  withheld,
} from "./parts.js";
import { kept, local } from "./state.js";

const CARDS = 48;

export function skills(_, about) {
  const place = kept("skills");
  const { query = "", count = CARDS } = place;
  const grid = ({ total, cards }) => {
    if (!total && query) return empty("No skill matches. Try the name of a tool or a file.");
    if (!total) return empty("There are no skills yet.", link("Learn from a conversation", "#/learn"), ".");
    return [
      h("p", { class: "muted", role: "status" }, plural(total, "skill")),
      h("ul", { class: "cards" }, cards.map(card)),
      cards.length < total &&
        button(
          "Show more",
          local(() => (place.count = count + CARDS)),
        ),
      !query && blockHint(about),
    ];
  };
  return [
    heading("Skills", "What your agents have been taught."),
    input("Search the skills", place, "query", { type: "search", placeholder: "A task, a tool or a name" }),
    shown("cards", { query, start: 0, count }, grid),
  ];
}

export const blockHint = (about) =>
  about?.has_block === false &&
  notice(
    "Agents often do not load a skill, but they always read AGENTS.md.",
    "",
    link("Put the rules there", "#/upkeep/block"),
    ".",
  );

function card(skill) {
  if (skill.withheld) return h("li", { key: skill.name, class: "card withheld" }, withheld(skill.name, skill.withheld));
  const abstract = skill.abstract ? h("p", { class: "abstract" }, sentence(skill.abstract)) : muted("No description.");
  return h("li", { key: skill.name, class: "card" }, h("h2", {}, skillLink(skill.name)), abstract, facts(skill));
}

export const facts = (skill) =>
  h(
    "p",
    { class: "facts" },
    [...new Set([skill.memory_type, skill.bank, skill.sensitivity, plural(skill.tokens, "token")])].map(
      (text) => text && tag(text),
    ),
    h("span", { class: "utility" }, bar(skill.utility), `utility ${skill.utility.toFixed(2)}`),
  );
