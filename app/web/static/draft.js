// A draft: its lessons beside the changes that they make. The changes follow each tick, choice and edit.

import { call } from "./api.js";
import { h } from "./dom.js";
import { lesson } from "./lesson.js";
import {
  button,
  columns,
  empty,
  heading,
  link,
  list,
  loaded,
  more,
  muted,
  notice,
  notices,
  plural,
  row,
  section,
  sentence,
  suggesting,
  tag,
} from "./parts.js";
import { CHECKING, approval, change, editor, pairs, title } from "./review.js";
import { blockHint } from "./skills.js";
import { act, forget, go, kept, local, read } from "./state.js";

const TURN_CHARACTERS = 400;

/** A handler that puts what `load` gives in the place of the open draft. `entry` is its id in the inbox. */
export function beginDraft(doing, load, entry) {
  const begin = act(doing, async () => {
    const { draft: key } = await load();
    forget("draft");
    Object.assign(kept("draft"), { key, entry });
    go("#/draft");
  });
  return () => mayClose() && begin();
}

function mayClose() {
  const hasWork = ["adjustments", "adjusting", "edits", "editing"].some(
    (part) => Object.keys(kept("draft", part)).length,
  );
  return !hasWork || confirm("You have changed the open draft. Discard those changes?");
}

function close() {
  forget("draft");
  go("#/learn");
}

export function draft(_, about) {
  const { key } = kept("draft");
  const top = heading("Review", "Tick what should hold in later conversations, read the diff, and approve.");
  if (!key) return [top, empty("No draft is open.", link("Learn from a conversation", "#/learn"), ".")];
  const reply = read("drafted", { draft: key });
  return [
    top,
    loaded(reply, (found) => review(found, about)),
    reply.error && typed(),
    row(
      button(
        "Close the draft",
        local(() => mayClose() && close()),
      ),
    ),
  ];
}

/** What was typed into a draft that the server no longer has. */
function typed() {
  const latest = (done, begun) => Object.values({ ...kept("draft", done), ...kept("draft", begun) });
  const texts = [...latest("adjustments", "adjusting"), ...latest("edits", "editing")];
  return (
    texts.length > 0 &&
    section(
      "What you typed, to copy",
      texts.map(({ text }) => h("pre", {}, text)),
    )
  );
}

function review(found, about) {
  const [ticks, choices, adjustments, edits] = ["ticks", "choices", "adjustments", "edits"].map((part) =>
    kept("draft", part),
  );
  const ticked = found.lessons.flatMap(({ sure }, number) => ((ticks[number] ?? sure) ? [number] : []));
  const plan = read("plan", { draft: found.draft, ticked, choices, adjustments, edits });
  const lessons = found.lessons.length
    ? list("ruled lessons", found.lessons, (each, number) => lesson(each, number, plan.answer?.lessons[number]))
    : empty(
        "Nothing new to learn here.",
        !found.set_aside.length && "Try a conversation in which you corrected the agent.",
      );
  return [
    notices(found.warnings),
    columns(
      "side-first",
      section(
        "Lessons",
        lessons,
        setAside(found, plan.answer?.lessons),
        modelOffer(found),
        dismissal(found),
        found.conversations.map(conversation),
      ),
      found.lessons.length > 0 &&
        section(
          "What will be written",
          loaded(plan, (answer) => changes(answer, about), CHECKING),
        ),
    ),
    suggesting("skill-names", plan.answer?.skills),
  ];
}

function changes({ changes: all, pairs: met, lessons }, about) {
  const isApproved = lessons.some(({ verdict }) => verdict === "approved");
  const edited = Object.keys({ ...kept("draft", "edits"), ...kept("draft", "editing") });
  const stranded = edited.filter((name) => !all.some((each) => each.name === name));
  const none = isApproved
    ? [empty("All that you ticked is dealt with.", link("See the skills", "#/skills"), "."), blockHint(about)]
    : empty("Nothing, so far. Tick a lesson to see its diff.");
  return [
    pairs(met, kept("draft", "choices")),
    stranded.map((name) => notice(`Your edit of ${name} is kept, for when a lesson goes to that skill again.`)),
    all.length ? all.map((each) => h("article", { key: each.name, class: "change" }, compiled(each))) : none,
  ];
}

function compiled(made) {
  if (made.withheld) return change(made);
  const { name, digest } = made;
  const [edits, editing] = [kept("draft", "edits"), kept("draft", "editing")];
  const discard = () => [edits, editing].forEach((part) => delete part[name]);
  if (editing[name]) {
    const showDiff = local(() => {
      edits[name] = editing[name];
      delete editing[name];
    });
    return [title(made), editor(editing[name], showDiff, discard)];
  }
  const isAdjusting = Object.keys(kept("draft", "adjusting")).length > 0;
  const reject = act("Rejecting…", async () => {
    await call("reject", { digest });
    discard();
    return "Rejected. Nothing was written, and these lessons are set aside from now on.";
  });
  return [
    change(made),
    row(
      isAdjusting ? muted("To approve, first apply or cancel your change to the lesson.") : approval(made, discard),
      button(
        "Edit",
        local(() => (editing[name] = { ...made.edit })),
      ),
      button("Reject", () => (!edits[name] || confirm("Reject this, and discard your edit of it?")) && reject()),
    ),
  ];
}

function setAside({ draft, set_aside: all }, fates = []) {
  const again = beginDraft("Reading…", () => call("draft_again", { draft }), kept("draft").entry);
  const canReturn = all.some((each) => each.can_return) || fates.some(({ verdict }) => verdict === "rejected");
  return [
    all.length > 0 && [
      h("h3", {}, "Left out"),
      list("plain", all, ({ text, why }) => [sentence(text), muted(`Reason: ${why}.`)]),
    ],
    canReturn && row(button("Offer them again", again)),
  ];
}

function modelOffer({ draft, model }) {
  if (!model) return null;
  const what = "your turns, the end of each reply, the agent's last commands and the bank's rules, all redacted";
  return h(
    "div",
    { class: "notice" },
    h(
      "p",
      {},
      `Nothing has left this machine. Your saved model, ${model.name}, may find more. It would get ${what}: `,
      `about ${plural(model.tokens, "token")}, sent to `,
      h("code", {}, model.destination),
      ".",
    ),
    row(
      button(
        "Send, and draft again",
        beginDraft(`Asking ${model.name}…`, () => call("draft_by_model", { draft })),
      ),
    ),
  );
}

function dismissal({ draft, from_inbox }) {
  const dismiss = act("Dismissing…", async () => {
    await call("dismiss", { draft });
    close();
    return "Taken out of the inbox.";
  });
  const ask = () => confirm("Take the lessons that you have not approved out of the inbox?") && dismiss();
  return from_inbox && row(button("Dismiss the rest", ask));
}

function conversation({ file, format, tokens, human_turns: turns, triggers }) {
  const kinds = (turn) => [...new Set(triggers.filter((each) => each.turns.includes(turn.n)).map((each) => each.kind))];
  const show = (turn) => [
    h(
      "p",
      { class: "facts" },
      `Turn ${turn.n}`,
      kinds(turn).map((kind) => tag(kind, "warning")),
    ),
    h("p", { class: "said" }, turn.text.slice(0, TURN_CHARACTERS), turn.text.length > TURN_CHARACTERS && "…"),
  ];
  return (
    turns.some((turn) => turn.text) &&
    more(
      `${file}: ${plural(turns.length, "turn")}, ${plural(tokens, "token")}`,
      muted(`Read as ${format}. A tag marks a turn that may teach something.`),
      notices(triggers.filter((each) => !each.turns.length).map((each) => `${each.kind}: ${each.detail}`)),
      list("ruled turns", turns, show),
    )
  );
}
