// Export, beside the start of an import.

import { call } from "./api.js";
import { h } from "./dom.js";
import { imported, importing } from "./import.js";
import {
  columns,
  finding,
  form,
  heading,
  input,
  list,
  more,
  muted,
  notice,
  notices,
  plural,
  row,
  section,
  submit,
  tick,
} from "./parts.js";
import { act, kept } from "./state.js";

/** The latest export. Its zip is held by this page alone, so it is not among what is kept. */
let packed;

export const share = () => [
  heading("Share", "Bring in other people's skills, or pack yours."),
  columns("even", section("Import", importing()), section("Export", exporting(), packed && exported(packed))),
  imported(),
];

function exporting() {
  const fields = kept("export");
  const pack = act("Checking and packing…", async () => {
    if (packed?.href) URL.revokeObjectURL(packed.href);
    packed = null;
    const names = (fields.names ?? "").split(/[\s,]+/).filter(Boolean);
    const { zip, ...rest } = await call("export", { names, quotes: Boolean(fields.quotes) });
    packed = {
      ...rest,
      href: zip && URL.createObjectURL(new Blob([Uint8Array.from(atob(zip), (byte) => byte.charCodeAt(0))])),
    };
  });
  return form(
    pack,
    muted("Committed skills as a repository in a zip. Restricted ones stay out."),
    input("Names, or none for every skill", fields, "names"),
    tick("Keep people's own words: the quotes and tasks", fields, "quotes"),
    row(submit("Export")),
  );
}

function exported({ blocked, findings, skills, commit, href, notes, redacted_lines: redacted }) {
  if (blocked)
    return [
      notice("Nothing was exported. Edit the skills that have these errors, or name other skills.", "error"),
      list(
        "ruled",
        findings.filter((each) => each.severity === "error"),
        finding,
      ),
    ];
  const place = ({ path, line, text }) => [h("code", {}, text), muted(`${path}, line ${line}`)];
  return [
    notice(
      `Packed ${plural(skills.length, "skill")}, as of commit \`${commit.slice(0, 7)}\`.`,
      "good",
      h("a", { href, download: "bank.zip" }, "Download bank.zip"),
    ),
    redacted.length > 0 &&
      more(
        `Secrets or home folders were taken out of ${plural(redacted.length, "line")}`,
        list("ruled", redacted, place),
      ),
    notices(notes),
  ];
}
