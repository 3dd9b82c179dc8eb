import { call } from "./api.js";
import { h } from "./dom.js";
import {
  button,
  empty,
  field,
  form,
  list,
  loaded,
  muted,
  notice,
  outlet,
  row,
  section,
  sentence,
  submit,
  withheld,
} from "./parts.js";
import { propose } from "./review.js";

const skillField = (label, name) =>
  field(label, h("input", { name, list: "skills", required: true, autocomplete: "off" }));
const noteField = () => field("Note, if any", h("input", { name: "note", autocomplete: "off" }));

export function upkeep() {
  const work = outlet();
  const offer = (route) => (parameters) => propose(work, route, parameters);
  const names = async () =>
    h(
      "datalist",
      { id: "skills" },
      (await call("names")).map((value) => h("option", { value })),
    );
  const restorable = async () => archived(await call("archived"), offer("restore"));
  const archive = loaded(restorable);
  work.addEventListener("answered", () => archive.load(restorable));
  return [
    h(
      "div",
      { class: "columns even" },
      section("Assess", assessing()),
      section(
        "Merge",
        muted("One skill takes in the rules and evidence of another."),
        form(
          offer("merge"),
          row(skillField("Fold this skill", "source"), skillField("Into this one", "target")),
          row(submit("Show the merge")),
        ),
      ),
      section(
        "Archive",
        muted("No agent loads a skill from the archive."),
        form(offer("archive"), row(skillField("Skill to archive", "name"), noteField()), row(submit("Show the move"))),
      ),
      section("Restore", archive),
    ),
    work,
    loaded(names),
  ];
}

/** With no name, the form asks for one. */
export function assessing(name) {
  const status = outlet();
  const assess = (fields, pressed) =>
    status.answer(
      async () => notice(await call("assess", { name, ...fields, verdict: pressed.value }), "good"),
      "Committing…",
    );
  const verdicts = ["Accepted", "Ignored", "Corrected"].map((value) => h("button", { value }, value));
  // Enter in a field presses a form's first button, which must not be a verdict.
  const inert = h("button", { disabled: true, hidden: true });
  return [
    muted("Did the skill help? Your answer is committed to the ledger at once."),
    form(assess, inert, row(!name && skillField("Skill to assess", "name"), noteField()), row(verdicts)),
    status,
  ];
}

function archived(skills, restore) {
  if (!skills.length) return empty("The archive is empty. What you archive can be brought back from here.");
  return list("ruled", skills, ({ name, abstract, withheld: reason }) =>
    reason
      ? withheld(name, reason)
      : [h("strong", {}, name), muted(sentence(abstract)), button("Restore", () => restore({ name }))],
  );
}
