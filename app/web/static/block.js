// The block of rules in AGENTS.md.

import { call } from "./api.js";
import { h } from "./dom.js";
import { button, list, muted, notice, notices, plural, row, section, shown, skillLink } from "./parts.js";
import { diff, offer, propose } from "./review.js";
import { act, kept } from "./state.js";

export const block = () =>
  section(
    "The block in AGENTS.md",
    muted(
      "Agents often do not load a skill, but they always read AGENTS.md. smb keeps a marked block there, with the pinned rules, a line for each skill and as many other rules as fit. Once it is there, each change that you approve updates it.",
    ),
    offer(kept("block")),
    shown("block", {}, contents),
  );

function contents({ text, tokens, digest, files, warnings, unadmitted }) {
  const paths = files.map(({ path }) => path).join(", ");
  const write = act("Writing…", async () => {
    await call("write_block", { digest });
    return `Wrote ${paths}. Commit that with your other work, so that your team has it.`;
  });
  const admit = (name) => row(skillLink(name), button("Let its rules in", propose(kept("block"), "admit", { name })));
  return [
    notices(warnings),
    files.length
      ? [
          notice(
            text
              ? "The block is out of date."
              : "There is no block yet. This adds one, and your own text stays as it is.",
          ),
          files.map(diff),
          row(button(`Write ${paths}`, write, "primary")),
        ]
      : [notice(`The block is up to date. It takes ${plural(tokens, "token")}.`, "good"), h("pre", {}, text)],
    unadmitted.length > 0 && [
      h("h3", {}, "Imported rules stay out until you let them in"),
      list("plain", unadmitted, admit),
    ],
  ];
}
