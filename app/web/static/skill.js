// One skill: its text, where it came from, and what can be done to it.

import { call } from "./api.js";
import { fromTree, h } from "./dom.js";
import { commits } from "./history.js";
import {
  button,
  capped,
  columns,
  form,
  heading,
  input,
  list,
  loaded,
  muted,
  quote,
  row,
  section,
  sentence,
  shown,
  submit,
  tag,
} from "./parts.js";
import { editor, offer, propose } from "./review.js";
import { facts } from "./skills.js";
import { act, go, kept, local, read } from "./state.js";

const ENTRIES = 6;
const COMMITS = 50;
const LEVELS = { L1: "What was said", L2: "What it is for", L3: "Topics", L4: "What to do", L5: "In one sentence" };

export function skill(name) {
  const place = kept("skill", name);
  const reply = read("skill", { name });
  const found = reply.answer?.withheld ? null : reply.answer;
  return [
    heading(name, found?.description),
    found && facts(found),
    work(name, place) ?? (found && h("div", { "aria-disabled": !reply.isCurrent }, actions(found, place))),
    loaded(reply, contents),
  ];
}

const actions = ({ name, text }, place) =>
  row(
    button(
      "Edit",
      local(() => (place.edit = { was: text, text })),
    ),
    button(
      "Assess",
      local(() => (place.assessment = {})),
    ),
    button(
      "Archive",
      local(() => (place.archiving = {})),
    ),
  );

/** What the person has begun, if anything. */
function work(name, place) {
  const end = (what) => () => delete place[what];
  if (place.edit) {
    const cancelled = (answer) => (place.edit = answer?.edit ?? place.edit);
    return (
      offer(place, { done: end("edit"), cancel: "Back to the editor", cancelled }) ??
      editor(place.edit, propose(place, "edit_skill", { name, ...place.edit, carry: true }), end("edit"))
    );
  }
  if (place.archiving) {
    const done = () => end("archiving")() && go("#/skills");
    return offer(place, { done, cancel: "Back" }) ?? archiving(name, place, end("archiving"));
  }
  return place.assessment && assessing(name, place.assessment, end("assessment"));
}

const archiving = (name, place, end) =>
  form(
    propose(place, "archive", { name, ...place.archiving }),
    muted("No agent loads an archived skill. You can restore it under Upkeep."),
    input("Why, if you wish to say", place.archiving, "note", { autofocus: true }),
    row(submit("Show the diff", "primary"), button("Cancel", local(end))),
  );

function assessing(name, fields, end) {
  const assess = (verdict) =>
    act("Committing…", async () => {
      const told = await call("assess", { name, verdict, ...fields });
      end();
      return told;
    });
  return [
    muted(
      "Was the skill's advice accepted, ignored or corrected? Your answer is committed at once. It moves the skill's utility, by which recall ranks it.",
    ),
    input("Note, if any", fields, "note", { autofocus: true }),
    row(
      ["Accepted", "Ignored", "Corrected"].map((verdict) => button(verdict, assess(verdict))),
      button("Cancel", local(end)),
    ),
  ];
}

function contents(found) {
  if (found.withheld) return muted(`Withheld: ${found.withheld}.`);
  return columns(
    "",
    [
      h("article", { class: "prose" }, fromTree(found.body)),
      section("The words behind each rule", rules(found.rules)),
      section("History", shown("log", { name: found.name, limit: COMMITS }, commits)),
    ],
    [
      section("From summary to source", list("trace", found.trace.toReversed(), level)),
      section(
        "Addresses for MCP clients",
        list("plain", found.addresses, (address) => h("code", {}, address)),
      ),
    ],
  );
}

function rules(all) {
  if (!all.length) return muted("No quote is stored with this skill.");
  return list("ruled", all, ({ text, was, sources }) => [
    sentence(text),
    was && muted("Reworded from: ", sentence(was)),
    sources.length ? sources.map(quote) : muted("Written by hand."),
  ]);
}

function level({ level, title, entries }) {
  const show = (some) =>
    title === "pattern" ? list("facts", some, (text) => tag(text)) : list("plain", some, sentence);
  return [h("h3", {}, `${LEVELS[level]} · ${level}`), entries.length ? capped(ENTRIES, entries, show) : muted("None.")];
}
