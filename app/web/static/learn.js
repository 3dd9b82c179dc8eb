// Where a draft starts: a transcript, or the inbox.

import { Unanswered, call, encoded } from "./api.js";
import { h } from "./dom.js";
import { beginDraft } from "./draft.js";
import {
  button,
  chooser,
  columns,
  empty,
  form,
  heading,
  link,
  list,
  muted,
  notice,
  plural,
  row,
  section,
  shown,
  submit,
  textBox,
} from "./parts.js";
import { offer, propose } from "./review.js";
import { act, forget, kept, local } from "./state.js";

const KINDS = { Proposed: "Proposed by", HandedIn: "Handed in by" };

export function learn(_, about) {
  return [
    heading("Learn", "Find the lessons in a conversation with your agent. Nothing is written until you approve it."),
    kept("draft").key && notice("You have a draft open.", "", link("Go on with it", "#/draft"), "."),
    columns("even", section("A transcript", source(about)), section("Inbox", shown("inbox", {}, inbox), dropped())),
  ];
}

function source(about) {
  const place = kept("transcript");
  const readFiles = (files) => beginDraft("Reading…", async () => call("draft", { files: await encoded(files) }))();
  const ondrop = (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    readFiles([...event.dataTransfer.files]);
  };
  const paste = form(
    () => readFiles([new File([place.text], "Pasted text")]),
    textBox("Paste a transcript, or drop its file here", place, "text", {
      rows: 9,
      required: true,
      placeholder: "User: no, we use pnpm here…",
    }),
    row(
      submit("Find the lessons", "primary"),
      place.text &&
        button(
          "Clear",
          local(() => forget("transcript")),
        ),
    ),
  );
  return h(
    "div",
    { ondrop, ondragover: (event) => event.preventDefault() },
    paste,
    chooser("Or choose files", readFiles, { multiple: true }),
    about && muted(`An agent's log, an export or plain text, up to ${about.max_upload / 1e6} MB in all.`),
  );
}

function inbox({ noted, lessons, entries }) {
  const counts = [
    noted && `${plural(noted, "conversation")} to read`,
    lessons && `${plural(lessons, "lesson")} to decide on`,
  ].filter(Boolean);
  if (!counts.length && !entries.length)
    return empty("Nothing waits. What your agents propose, and the conversations that their hooks note, come here.");
  return [
    counts.length > 0 && [
      h("p", {}, `${counts.join(", and ")}.`),
      row(
        button(
          "Review them",
          beginDraft("Reading…", () => call("open_noted")),
        ),
      ),
    ],
    list("ruled", entries, entry),
  ];
}

function entry({ id, kind, origin, summary, time }) {
  const place = kept("inbox");
  const isOpen = place.offer?.parameters.id === id;
  const opening = {
    Proposed: propose(place, "open_entry", { id }),
    HandedIn: beginDraft("Reading…", () => call("open_entry", { id }), id),
  }[kind];
  return [
    h("strong", {}, summary),
    muted(time.slice(0, 16).replace("T", " "), origin && `. ${KINDS[kind]} ${origin}`),
    isOpen && offer(place, { cancel: "Close" }),
    row(opening && !isOpen && button("Open", opening), button("Drop", drop(id, summary))),
  ];
}

/** An open draft of the entry goes with it, and comes back with it. */
const drop = (id, summary) =>
  act("Dropping…", async () => {
    await call("drop_entry", { id });
    const draft = kept("draft").entry === id ? kept("draft") : null;
    if (draft) forget("draft");
    kept("dropped")[id] = { id, summary, draft };
    return "Dropped. You can undo that below the inbox, until smb stops.";
  });

function dropped() {
  const undo = ({ id, draft }) =>
    act("Putting it back…", async () => {
      await call("undrop_entry", { id }).catch((error) => {
        if (!(error instanceof Unanswered)) delete kept("dropped")[id];
        throw error;
      });
      delete kept("dropped")[id];
      if (!kept("draft").key) Object.assign(kept("draft"), draft);
      return "It is back in the inbox.";
    });
  return list("plain", Object.values(kept("dropped")), (each) =>
    muted(`Dropped “${each.summary}”. `, button("Undo", undo(each), "quiet")),
  );
}
