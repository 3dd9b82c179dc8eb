// A change with its findings, and the person's answer to it. An answer names the digest of what is shown here.

import { call } from "./api.js";
import { fill, h } from "./dom.js";
import {
  button,
  field,
  finding,
  form,
  list,
  more,
  muted,
  notice,
  outlet,
  plural,
  quote,
  row,
  sentence,
  submit,
  tag,
  withheld,
} from "./parts.js";

export const VALIDATING = "Running the five passes…";
const LINES = { "+": "added", "-": "removed", "@": "muted" };
const OPEN_CHANGES = 10;
const SKILL_NAMES = "skill-names";
const CHOICES = { both: "Keep both", replace: "Replace the old", same: "They are the same" };

/** Loads a route's changes into the outlet `work`, and again with each choice between two rules, or move of a lesson. */
export function propose(work, route, parameters, decided = {}) {
  const again = (key, entry) => propose(work, route, parameters, { ...decided, [key]: { ...decided[key], ...entry } });
  const choose = (id, choice) => again("choices", { [id]: choice });
  const move = async (lesson, skill) => {
    await call("check_move", { draft: parameters.draft, lesson, skill }); // A bad name leaves the review as it is.
    await again("moves", { [lesson]: skill });
  };
  const load = async () => review(await call(route, { ...(await parameters), ...decided }), choose, move);
  return work.answer(load, VALIDATING);
}

export function review({ changes, notes = [], pairs = [], skills = [] }, choose, move) {
  const open = (each) => change(each, move);
  const folded = (each) => more([each.name, " ", each.blocked && tag("blocked", "error")], open(each));
  const names = new Set([...skills, ...changes.map((each) => each.name)]);
  return [
    notes.map((text) => notice(text)),
    pairs.map((each) => (isOpen(each) ? pair(each, choose) : notice(each.text))),
    changes.length ? changes.map(changes.length > OPEN_CHANGES ? folded : open) : muted("Nothing to write."),
    h(
      "datalist",
      { id: SKILL_NAMES },
      [...names].map((value) => h("option", { value })),
    ),
  ];
}

const isOpen = ({ by, options }) => options.length > 1 && (!by || by === "person");

function pair({ id, old, where, choice, options, ...rest }, choose) {
  const option = (value) =>
    h(
      "button",
      { type: "button", "aria-pressed": String(value === choice), onclick: () => choose(id, value) },
      CHOICES[value],
    );
  return h(
    "div",
    { class: "notice", role: "group", "aria-label": "Rules that look alike" },
    h("p", {}, h("b", {}, "These rules look alike.")),
    h("p", {}, `Old, in ${where}: `, sentence(old)),
    h("p", {}, "New: ", sentence(rest.new)),
    row(options.map(option)),
  );
}

/** Tells the view around `element` that its lists are out of date. */
export const announceAnswer = (element) => element.dispatchEvent(new Event("answered", { bubbles: true }));

export function editor(text, onsave) {
  const box = h("textarea", { name: "text", rows: 20, spellcheck: "false" });
  box.value = text;
  return form(() => onsave(box.value), field("SKILL.md", box), row(submit("Show the diff", "primary")));
}

function mover(lessons, move) {
  const status = outlet();
  const choices = lessons.map((text) => h("option", { value: text }, text));
  return more(
    "Move a lesson to another skill",
    form(
      ({ lesson, skill }) => status.answer(() => move(lesson, skill.trim()), "Moving…"),
      field("Lesson", h("select", { name: "lesson" }, choices)),
      field("Skill, or a new name", h("input", { name: "skill", list: SKILL_NAMES, required: true, autocomplete: "off" })),
      row(submit("Move")),
    ),
    status,
  );
}

function change(shown, move, element = h("article", { class: "change", tabindex: -1 })) {
  if (shown.withheld) return fill(element, withheld(shown.name, shown.withheld));
  const { digest } = shown;
  const title = h("h2", {}, shown.name, " ", tag(shown.action));
  const status = outlet();
  const answer = (waiting, work) => async () => {
    controls.disabled = true;
    await status.answer(work, waiting);
    controls.disabled = false;
  };
  function conclude(...content) {
    fill(element, title, h("div", { role: "status" }, content)).focus();
    announceAnswer(element);
  }
  const approve = answer("Committing…", async () => {
    const { commit, notes } = await call("approve", { digest });
    conclude(
      notice(`Committed as \`${commit.slice(0, 7)}\`.`, "good"),
      notes.map((text) => notice(text)),
    );
  });
  const reject = answer("Rejecting…", async () => {
    await call("reject", { digest });
    conclude(muted("Rejected. Nothing was written."));
  });
  const revise = (text) =>
    answer(VALIDATING, async () => change(await call("edit", { digest, text }), move, element).focus())();
  const answers = row(
    !shown.blocked && button("Approve and commit", approve, "primary"),
    shown.text !== null && button("Edit", edit),
    button("Reject", reject),
  );
  const controls = h("fieldset", {}, answers);
  function edit() {
    const back = button("Cancel the edit", () => fill(controls, answers).querySelector("button").focus());
    fill(controls, editor(shown.text, revise), back).querySelector("textarea").focus();
  }
  const bookkeeping = shown.files.filter((file) => file.bookkeeping);
  return fill(
    element,
    title,
    muted(shown.reason),
    shown.evidence.length > 0 && [
      h("h3", {}, "Learned, and stored with its quotes for all who can read this repository"),
      list("ruled", shown.evidence, (each) => [
        sentence(each.text),
        each.effect !== "new" && [" ", tag(each.effect)],
        each.sources.map(quote),
        each.task && muted(`Task: ${each.task}`),
      ]),
    ],
    shown.movable.length > 0 && mover(shown.movable, move),
    shown.files.filter((file) => !file.bookkeeping).map(diff),
    bookkeeping.length > 0 && more(plural(bookkeeping.length, "other file"), bookkeeping.map(diff)),
    shown.notes.map((text) => notice(text)),
    shown.findings.length ? list("ruled", shown.findings, finding) : notice("The five passes found nothing.", "good"),
    shown.blocked && notice("The gate blocks this change, so it cannot be approved.", "error"),
    controls,
    status,
  );
}

function diff({ path, diff }) {
  const lines = diff.split("\n").slice(1, -1);
  const start = Math.max(
    0,
    lines.findIndex((line) => line.startsWith("@@")),
  );
  const modes = lines.slice(0, start).filter((line) => / mode (?!100644)/.test(line));
  const shown = [...modes, ...lines.slice(start)].map((line) => h("span", { class: LINES[line[0]] }, line, "\n"));
  return h("figure", { class: "diff" }, h("figcaption", {}, path), h("pre", {}, shown));
}
