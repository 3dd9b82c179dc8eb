// What several views show in the same way.

import { h } from "./dom.js";
import { local, read } from "./state.js";

export const number = (value) => value.toLocaleString("en");
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A sentence with its `code` and **strong** spans set as such. */
export const sentence = (text) =>
  text
    .split(/`([^`]+)`|\*\*(\w[^*`]*)\*\*/)
    .map((part, i) => (i % 3 && part ? h(i % 3 === 1 ? "code" : "b", {}, part) : part));

export const heading = (title, lead) => [h("h1", {}, title), lead && h("p", { class: "lead" }, sentence(lead))];
export const section = (title, ...content) => h("section", { key: title }, h("h2", {}, title), content);
export const columns = (kind, ...sides) =>
  h(
    "div",
    { class: `columns ${kind}` },
    sides.map((side) => h("div", {}, side)),
  );
export const muted = (...content) => h("p", { class: "muted" }, content);
export const empty = (text, ...next) => h("p", { class: "empty" }, sentence(text), " ", next);
export const notice = (text, kind = "", ...next) => h("p", { class: `notice ${kind}` }, sentence(text), " ", next);
export const notices = (texts = []) => texts.map((text) => notice(text));
export const waiting = (text) => h("p", { class: "waiting" }, text);
export const tag = (text, kind = "") => h("span", { class: `tag ${kind}` }, text);
export const row = (...content) => h("div", { class: "row" }, content);
export const more = (summary, ...content) => h("details", {}, h("summary", {}, summary), content);
export const link = (text, href) => h("a", { href }, text);
export const skillLink = (name) => link(name, `#/skill/${encodeURIComponent(name)}`);
export const withheld = (name, reason) => [h("strong", {}, name), muted(`Withheld: ${reason}.`)];
export const bar = (share) => h("span", { class: "bar", "--share": share });

export const list = (kind, items, show) =>
  h(
    "ul",
    { class: kind },
    items.map((item, i) => h("li", { key: item.id ?? item.name }, show(item, i))),
  );

/** The first few, and the rest folded away. */
export const capped = (most, items, show) => [
  show(items.slice(0, most)),
  items.length > most && more(`${number(items.length - most)} more`, show(items.slice(most))),
];

export function quote({ quote, ran, turn, said, added, by }) {
  const origin = [
    turn > 0 && `turn ${turn}`,
    said && `said on ${said.slice(0, 10)}`,
    added && `added ${by ? `by ${by} ` : ""}on ${added.slice(0, 10)}`,
  ];
  return h(
    "blockquote",
    {},
    ran && `The agent ran this${quote ? " for " : ""}`,
    quote ? h("q", {}, quote) : !ran && "Only a digest of the words is kept",
    " ",
    h("small", {}, origin.filter(Boolean).join(", ")),
  );
}

export const finding = ({ severity, file, line, message, remedy, rule }) => [
  tag(severity, severity),
  " ",
  sentence(message),
  muted(`${file}:${line}, ${rule}. `, sentence(remedy)),
];

/** What `read` gave: a wait, an error or the answer. The buttons of an answer that is out of date do nothing. */
export function loaded({ answer, error, isCurrent, isUnanswered }, show, doing = "Reading the bank…") {
  const content = answer != null ? show(answer) : error && notice(error, "error");
  return h(
    "div",
    { class: "loaded", "aria-disabled": !isCurrent },
    answer == null && !error && !isUnanswered ? waiting(doing) : content,
  );
}

export const shown = (route, parameters, show, doing) => loaded(read(route, parameters), show, doing);

// Controls. Each shows `place[name]` and writes to it, where `place` is a part of what is kept.

export const button = (label, onclick, kind) =>
  h("button", { key: label, type: "button", class: kind, onclick }, label);
export const submit = (label, kind) => h("button", { key: label, class: kind }, label);

export function form(handle, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    handle(event);
  };
  return h("form", { onsubmit }, content);
}

export const field = (label, control) => h("label", { key: label, class: "field" }, h("span", {}, label), control);
const bound = (place, name) => ({
  value: place[name] ?? "",
  oninput: local(({ target }) => (place[name] = target.value)),
});

export const input = (label, place, name, attributes) =>
  field(label, h("input", { autocomplete: "off", ...bound(place, name), ...attributes }));

export const textBox = (label, place, name, attributes) =>
  field(label, h("textarea", { ...bound(place, name), ...attributes }));

export const tick = (label, place, name, { usual = false, disabled } = {}) =>
  box(label, { type: "checkbox", disabled, checked: place[name] ?? usual }, (on) => (place[name] = on));

/** `options` has a label for each value. */
export const choice = (label, place, name, options, usual) =>
  h(
    "fieldset",
    { key: name, class: "choice" },
    h("legend", {}, label),
    Object.entries(options).map(([value, text]) =>
      box(text, { type: "radio", name, checked: (place[name] ?? usual) === value }, () => (place[name] = value)),
    ),
  );

const box = (label, attributes, write) =>
  h(
    "label",
    { class: "tick" },
    h("input", { ...attributes, oninput: local(({ target }) => write(target.checked)) }),
    h("span", {}, label),
  );

export const suggesting = (id, values) =>
  h(
    "datalist",
    { id },
    (values ?? []).map((value) => h("option", { value })),
  );

/** It is emptied at once, so that one file can be chosen twice. */
export function chooser(label, take, attributes) {
  const onchange = ({ target }) => {
    const files = [...target.files];
    target.value = "";
    if (files.length) take(files);
  };
  return field(label, h("input", { type: "file", onchange, ...attributes }));
}
