// One lesson of a draft: its tick, where it goes, and the form that changes its wording, skill and reach.

import { call } from "./api.js";
import { h } from "./dom.js";
import { button, choice, form, input, muted, quote, row, sentence, submit, tag, textBox, tick } from "./parts.js";
import { act, kept, local } from "./state.js";

const REACHES = { task: "When a task needs it", always: "In every conversation", paths: "Only for some paths" };
const ACTIONS = { add: "Goes to", replace: "Replaces a rule of", confirm: "Backs up a rule of" };

const reaches = (action) => (action === "replace" ? { ...REACHES, task: "Wherever the old rule applied" } : REACHES);
const isOneLine = ({ steps, template }) => !steps.length && !template;
const reachOf = ({ reach, paths }) => (paths.length ? "paths" : reach);

/** `fate` is what the latest plan makes of it. */
export function lesson(drafted, number, fate = {}) {
  const { kind, sure, steps, gotchas, template, reason, sources, doubt } = drafted;
  const now = { ...drafted, ...fate };
  const label = [
    sentence(now.text),
    [!isOneLine(drafted) && kind, !sure && !fate.verdict && "less certain"].map((text) => text && [" ", tag(text)]),
    fate.verdict && [" ", tag(fate.verdict, fate.verdict === "approved" ? "good" : "error")],
  ];
  return [
    tick(label, kept("draft", "ticks"), number, { usual: sure, disabled: Boolean(fate.verdict) }),
    h(
      "div",
      { class: "under-tick" },
      steps.length > 0 &&
        h(
          "ol",
          {},
          steps.map((step) => h("li", {}, sentence(step))),
        ),
      template && h("pre", {}, template),
      reason && muted("Why: ", sentence(reason)),
      gotchas.map((text) => muted("Watch out: ", sentence(text))),
      sources.map(quote),
      doubt && !fate.verdict && muted(`Less certain, because ${doubt}.`),
      fate.why && muted(`Left out: ${fate.why}.`),
      kept("draft", "adjusting")[number] ? adjusting(now, number) : !fate.verdict && destination(now, number),
    ),
  ];
}

function destination(now, number) {
  const { skill, action, paths, personal } = now;
  const adjust = local(() => {
    const present = { text: now.text, reach: reachOf(now), paths: paths.join(" "), personal };
    kept("draft", "adjusting")[number] = { ...present, ...kept("draft", "adjustments")[number] };
  });
  const reach = paths.length ? `only for ${paths.join(", ")}` : reaches(action)[now.reach].toLowerCase();
  return h(
    "p",
    { class: "destination" },
    skill && [
      `${ACTIONS[action]} `,
      h("b", {}, skill),
      action !== "confirm" && `, ${reach}`,
      personal && ", for you alone",
      ". ",
    ],
    button("Change", adjust, "quiet"),
  );
}

function adjusting(now, number) {
  const { skill, action } = now;
  const forms = kept("draft", "adjusting");
  const fields = forms[number];
  const apply = act("Checking…", async () => {
    await call("check_adjustment", { draft: kept("draft").key, adjustment: fields });
    kept("draft", "adjustments")[number] = fields;
    kept("draft", "ticks")[number] = true;
    delete forms[number];
  });
  // As on the terminal: a lesson that meets a rule stays in that rule's skill, and only a one-line rule has a reach.
  const [isMovable, isScoped] = [(action ?? "add") === "add", action !== "confirm"];
  return form(
    apply,
    textBox("Wording", fields, "text", { rows: 3, required: true, autofocus: true }),
    isMovable && input("Skill, or a new name", fields, "skill", { list: "skill-names", placeholder: skill }),
    isScoped && isOneLine(now) && choice("The agent gets it", fields, "reach", reaches(action)),
    fields.reach === "paths" && input("Paths", fields, "paths", { required: true, placeholder: "docs/** *.md" }),
    isScoped && tick("For me alone: keep it out of this repository, for all my projects", fields, "personal"),
    row(
      submit("Apply", "primary"),
      button(
        "Cancel",
        local(() => delete forms[number]),
      ),
    ),
  );
}
