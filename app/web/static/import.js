// An import: each skill of the source with its state, to approve one by one or all at once.

import { call, encoded } from "./api.js";
import { h } from "./dom.js";
import {
  button,
  choice,
  chooser,
  form,
  input,
  link,
  list,
  muted,
  notices,
  number,
  plural,
  row,
  section,
  shown,
  submit,
  tag,
  tick,
} from "./parts.js";
import { CHECKING, approval, change, commit, pairs } from "./review.js";
import { act, forget, kept, local, read } from "./state.js";

const ON_CLASH = { keep: "Keep mine", replace: "Replace mine", both: "Keep both" };

export function importing() {
  const fields = kept("source");
  const open = (ask) =>
    act("Reading…", async (given) => {
      const key = await ask(given);
      forget("import");
      kept("import").key = key;
    });
  const openZip = open(async ([zip]) => call("open_zip", { name: zip.name, data: (await encoded([zip]))[zip.name] }));
  return [
    muted("Nothing in it is run. Each skill is checked, and waits for your approval."),
    chooser("Choose a zip", openZip, { accept: ".zip" }),
    form(
      open(() => call("open_source", { source: fields.text.trim() })),
      row(input("Or give a folder or a git URL", fields, "text", { required: true }), submit("Open")),
    ),
  ];
}

export function imported() {
  const { key } = kept("import");
  const parameters = { key, clashes: kept("import", "clashes"), choices: kept("import", "choices") };
  return (
    key &&
    h(
      "div",
      { key, tabindex: -1, autofocus: true },
      shown("import_plan", parameters, plan, CHECKING),
      row(
        button(
          "Close the import",
          local(() => forget("import")),
        ),
      ),
    )
  );
}

function plan({ origin, total, changes, taken, unchanged, notes, pairs: met }) {
  const [wanted, clashes] = [kept("import", "wanted"), kept("import", "clashes")];
  const ready = changes.filter(({ name, digest, blocked }) => digest && !blocked && (wanted[name] ?? true));
  const approveAll = act("Committing…", () =>
    commit("approve_imports", { digests: ready.map(({ digest }) => digest) }, ({ count }) => plural(count, "skill")),
  );
  const counts = {
    ready: ready.length,
    blocked: changes.filter((each) => each.blocked).length,
    "with a name that is taken": taken.length,
    "in your bank": unchanged.length,
  };
  const clash = (name) =>
    choice([h("b", {}, name), " differs from your own skill of that name."], clashes, name, ON_CLASH);
  return section(
    `${plural(total, "skill")} in “${origin}”`,
    muted(
      Object.entries(counts)
        .filter(([, count]) => count)
        .map(([state, count]) => `${number(count)} ${state}`)
        .join(", "),
    ),
    changes.length > 1 &&
      ready.length > 0 &&
      row(button(`Approve all that are ticked (${number(ready.length)})`, approveAll, "primary")),
    notices(notes),
    taken.map((name) => h("div", { key: name, class: "notice" }, clash(name))),
    pairs(met, kept("import", "choices")),
    list("ruled", changes, (each) => arriving(each, changes.length === 1)),
    list("ruled", unchanged, (name) => [name, " ", tag("in your bank", "good")]),
    unchanged.length > 0 &&
      read("block").answer?.unadmitted.length > 0 &&
      muted("Imported rules stay out of AGENTS.md until you ", link("let them in", "#/upkeep/block"), "."),
  );
}

function arriving(made, isOnly) {
  if (made.withheld) return change(made);
  const { name, action, blocked, findings } = made;
  const opened = kept("import", "opened");
  const isOpen = opened[name] ?? isOnly;
  const state = blocked ? tag("blocked", "error") : tag(action === "create" ? "new" : "replaces yours");
  const label = [
    name,
    " ",
    state,
    !blocked && findings.length > 0 && [" ", tag(plural(findings.length, "finding"), "warning")],
  ];
  return [
    row(
      tick(label, kept("import", "wanted"), name, { usual: !blocked, disabled: blocked }),
      button(
        isOpen ? "Hide the diff" : "Show the diff",
        local(() => (opened[name] = !isOpen)),
        "quiet",
      ),
    ),
    isOpen && h("article", { class: "change" }, change(made), row(approval(made))),
  ];
}
