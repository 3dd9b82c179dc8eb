import { call, encoded } from "./api.js";
import { h } from "./dom.js";
import { field, finding, form, list, muted, notice, outlet, plural, row, section, submit } from "./parts.js";
import { VALIDATING, propose } from "./review.js";

const ON_CLASH = { "": "Tell me", keep: "Keep mine", replace: "Replace mine", both: "Keep both" };

export async function ship() {
  const work = outlet();
  const { max_upload } = await call("about");
  const importing = form(
    (fields) => propose(work, fields.source.trim() ? "import_source" : "import_zip", toImport(fields)),
    field(`A zip, up to ${max_upload / 1e6} MB`, h("input", { type: "file", name: "zip", accept: ".zip" })),
    row(
      field("Or a folder or git URL", h("input", { name: "source" })),
      field(
        "Where a name is taken",
        h(
          "select",
          { name: "clash" },
          Object.entries(ON_CLASH).map(([value, label]) => h("option", { value }, label)),
        ),
      ),
    ),
    row(submit("Show the diffs")),
  );
  const exporting = form(
    (fields) => work.answer(() => exported(fields), VALIDATING),
    field("Names, or none for every skill", h("input", { name: "names" })),
    h(
      "label",
      { class: "tick" },
      h("input", { type: "checkbox", name: "quotes" }),
      "Keep people's own words: the quotes and tasks",
    ),
    row(submit("Export")),
  );
  return [
    h(
      "div",
      { class: "columns even" },
      section(
        "Import",
        muted("Nothing in it is run. Each skill is validated, and waits for your approval."),
        importing,
      ),
      section("Export", muted("Committed skills as a repository in a zip. Restricted ones stay out."), exporting),
    ),
    work,
  ];
}

async function toImport({ zip, source, clash }) {
  const on_clash = clash || null;
  if (source.trim()) return { source: source.trim(), on_clash };
  if (!zip.name) throw new Error("Choose a zip, or name a folder or a git URL.");
  return { name: zip.name, data: (await encoded([zip]))[zip.name], on_clash };
}

async function exported({ names, quotes }) {
  const done = await call("export", { names: names.split(/[\s,]+/).filter(Boolean), quotes: Boolean(quotes) });
  if (done.blocked) {
    const errors = done.findings.filter((each) => each.severity === "error");
    return [
      notice("Nothing was exported. Mend these errors and commit, or name other skills.", "error"),
      list("ruled", errors, finding),
    ];
  }
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(done.zip), (byte) => byte.charCodeAt(0))]));
  return [
    [...done.redacted.map((place) => `Redacted ${place}`), ...done.notes].map((text) => notice(text)),
    h(
      "p",
      { class: "notice good" },
      `Packed ${plural(done.skills.length, "skill")}. `,
      h("a", { href, download: "bank.zip" }, "Download bank.zip"),
    ),
  ];
}
