// Skills that overlap or could be better, and the archive.

import { h } from "./dom.js";
import {
  button,
  columns,
  empty,
  form,
  input,
  list,
  muted,
  row,
  section,
  sentence,
  shown,
  skillLink,
  submit,
  suggesting,
  withheld,
} from "./parts.js";
import { CHECKING, approval, change, offer, pairs, propose } from "./review.js";
import { forget, kept, read } from "./state.js";

const KINDS = {
  archive: "Archive",
  merge: "Merge",
  reshape: "Reshape",
  compress: "Shorten",
  describe: "Improve the description of",
};

export function tidy() {
  const place = kept("tidy");
  return [
    offer(place, { done: place.offer?.route === "merge" ? () => forget("merge") : null }),
    columns(
      "even",
      [
        section(
          "Suggestions",
          shown("suggestions", {}, (all) => suggestions(all, place)),
        ),
        section("Rules that overlap", shown("lookalikes", { choices: kept("lookalikes") }, lookalikes, CHECKING)),
      ],
      [
        section("Merge two skills", merging(place)),
        section(
          "Archived",
          shown("archived", {}, (all) => archived(all, place)),
        ),
      ],
    ),
  ];
}

function suggestions(all, place) {
  if (!all.length) return empty("No skill repeats another, or needs shortening or archiving.");
  return list("ruled", all, ({ kind, name, into, why }) => [
    h("p", {}, `${KINDS[kind]} `, skillLink(name), into && [" into ", skillLink(into)], ": ", sentence(why), "."),
    button("Show the diff", propose(place, "suggested", { kind, name })),
  ]);
}

function lookalikes({ pairs: met, changes }) {
  if (!met.length) return empty("No two learned rules look alike.");
  return [
    pairs(met, kept("lookalikes"), null),
    changes.map((each) =>
      h("article", { class: "change" }, change(each), row(approval(each, () => forget("lookalikes")))),
    ),
  ];
}

function merging(place) {
  const fields = kept("merge");
  const name = (label, key) => input(label, fields, key, { list: "skill-names", required: true });
  return form(
    propose(place, "merge", { source: fields.source?.trim(), target: fields.target?.trim() }),
    muted("One skill takes in the rules and quotes of another."),
    row(name("Fold this skill", "source"), name("Into this one", "target")),
    row(submit("Show the merge")),
    suggesting("skill-names", read("names").answer),
  );
}

function archived(all, place) {
  if (!all.length) return empty("Nothing is archived. You can archive a skill on its page, and restore it here.");
  return list("ruled", all, ({ name, abstract, withheld: reason }) =>
    reason
      ? withheld(name, reason)
      : [h("strong", {}, name), muted(sentence(abstract)), button("Restore", propose(place, "restore", { name }))],
  );
}
