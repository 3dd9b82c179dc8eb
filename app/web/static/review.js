// A change with its findings, and the person's answer to it. An approval names the digest of what is shown here.

import { Unanswered, call } from "./api.js";
import { h } from "./dom.js";
import {
  button,
  capped,
  choice,
  finding,
  form,
  list,
  loaded,
  more,
  muted,
  notice,
  notices,
  plural,
  quote,
  row,
  sentence,
  submit,
  tag,
  textBox,
  withheld,
} from "./parts.js";
import { act, local, read } from "./state.js";

export const CHECKING = "Checking the change…";
const PAIRS = 4;
const LINES = { "+": "added", "-": "removed", "@": "muted" };
const ACTIONS = { create: "new skill", update: "changed", remove: "removed" };
const EFFECTS = { revised: "replaces a rule", again: "said again" };
const CHOICES = { both: "Keep both", replace: "Replace the old", same: "They are the same" };

/** A handler that asks for a change, which `offer(place)` then shows. */
export const propose = (place, route, parameters) => local(() => (place.offer = { route, parameters, choices: {} }));

/** The change that was asked for, made afresh whenever the bank or a choice changes. */
export function offer(place, { done, cancel = "Cancel", cancelled } = {}) {
  if (!place.offer) return null;
  const { route, parameters, choices } = place.offer;
  const reply = read(route, Object.keys(choices).length ? { ...parameters, choices } : parameters);
  const [made] = reply.answer?.changes ?? [];
  const show = ({ pairs: met }) => [pairs(met, choices), made ? change(made) : notice("There is nothing to change. If you approved this, it is committed.")];
  const approved = () => {
    delete place.offer;
    done?.();
  };
  const close = local(() => {
    delete place.offer;
    cancelled?.(reply.answer);
  });
  return h(
    "article",
    { key: JSON.stringify([route, parameters]), class: "change", tabindex: -1, autofocus: true },
    loaded(reply, show, CHECKING),
    row(made && h("span", { "aria-disabled": !reply.isCurrent }, approval(made, approved)), button(cancel, close)),
  );
}

export function approval({ name, digest, blocked }, done) {
  const approve = act("Committing…", async () => {
    const told = await commit("approve", { digest }, () => name);
    done?.();
    return told;
  });
  return digest && !blocked && button("Approve and commit", approve, "primary");
}

/** If the reply is lost it asks again, which the server answers with the same commit. */
export async function commit(route, parameters, what) {
  const reply = await call(route, parameters).catch((error) =>
    error instanceof Unanswered ? call(route, parameters) : Promise.reject(error),
  );
  return [
    sentence(`Committed ${what(reply)} as \`${reply.commit.slice(0, 7)}\`.`),
    reply.notes.map((text) => muted(sentence(text))),
  ];
}

/** `usual` is what holds for a pair until the person chooses. */
export function pairs(met = [], choices, usual = "both") {
  const isOpen = ({ by, options }) => options.length > 1 && (!by || by === "person");
  const ask = ({ id, old, where, options, ...rest }) =>
    h(
      "div",
      { key: id, class: "notice" },
      h("p", {}, h("b", {}, "These rules look alike.")),
      h("p", {}, `Old, in ${where}: `, sentence(old)),
      h("p", {}, "New: ", sentence(rest.new)),
      choice(
        "What should become of them?",
        choices,
        id,
        Object.fromEntries(options.map((each) => [each, CHOICES[each]])),
        usual,
      ),
    );
  return capped(PAIRS, met, (some) => some.map((pair) => (isOpen(pair) ? ask(pair) : notice(pair.text))));
}

/** `edit` is `{ was, text }`. A diff is never shown beside its editor, so what is approved is what was typed. */
export function editor(edit, showDiff, discard) {
  const isUntouched = () => edit.text.replaceAll("\r", "") === edit.was.replaceAll("\r", "");
  return form(
    showDiff,
    textBox("SKILL.md", edit, "text", { rows: 20, spellcheck: "false", autofocus: true }),
    row(
      submit("Show the diff", "primary"),
      button(
        "Discard the edit",
        local(() => (isUntouched() || confirm("Discard your edit?")) && discard()),
      ),
    ),
  );
}

export const title = ({ name, action }) => h("h2", {}, name, " ", tag(ACTIONS[action]));

export function change(made) {
  if (made.withheld) return withheld(made.name, made.withheld);
  const bookkeeping = made.files.filter((file) => file.bookkeeping);
  return [
    title(made),
    muted(made.reason),
    made.files.filter((file) => !file.bookkeeping).map(diff),
    made.evidence.length > 0 &&
      more(
        "The quotes that are stored with it, for all who can read the repository",
        list("ruled", made.evidence, learned),
      ),
    bookkeeping.length > 0 && more(plural(bookkeeping.length, "other file"), bookkeeping.map(diff)),
    notices(made.notes),
    made.findings.length
      ? list("ruled", made.findings, finding)
      : made.checked && notice("All five checks pass.", "good"),
    made.blocked && notice("This cannot be approved until what the checks found is mended.", "error"),
  ];
}

const learned = ({ text, effect, sources, task }) => [
  sentence(text),
  EFFECTS[effect] && [" ", tag(EFFECTS[effect])],
  sources.map(quote),
  task && muted(`Task: ${task}`),
];

export function diff({ path, diff }) {
  const lines = diff.split("\n").slice(1, -1);
  const start = Math.max(
    0,
    lines.findIndex((line) => line.startsWith("@@")),
  );
  const modes = lines.slice(0, start).filter((line) => / mode (?!100644)/.test(line));
  const shown = [...modes, ...lines.slice(start)].map((line) => h("span", { class: LINES[line[0]] }, line, "\n"));
  return h("figure", { key: path, class: "diff" }, h("figcaption", {}, path), h("pre", {}, shown));
}
