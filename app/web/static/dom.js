// The only place where data becomes DOM. A string is always a text node.
//
// A view describes its elements with `h`, and `patch` changes only what differs from the last time. So the caret, the
// focus and an open <details> outlast a redraw. An element is known again by its tag and its `key`, or else its class.

const HIDDEN = /(?![\t\n\r\u200c\u200d])[\p{Cc}\p{Cf}]/gu;
const LIVE = ["value", "checked"]; // Their attributes give only the first state.
const described = new WeakMap();

/** Characters that would hide or reorder text are spelled out, so that a reviewer sees what an agent reads. */
const visible = (text) => text.replace(HIDDEN, (character) => `\\u{${character.codePointAt(0).toString(16)}}`);

class Described {
  constructor(namespace, tag, { key, ...attributes }, children) {
    Object.assign(this, { namespace, tag, attributes, children, kind: `${tag} ${key ?? attributes.class}` });
  }
}

const describer =
  (namespace) =>
  (tag, attributes = {}, ...children) =>
    new Described(namespace, tag, attributes, children);

export const h = describer("http://www.w3.org/1999/xhtml");
export const svg = describer("http://www.w3.org/2000/svg");

/** The tree that the server makes of Markdown. */
export const fromTree = (node) => (typeof node === "string" ? node : h(node[0], node[1], node.slice(2).map(fromTree)));

export function patch(parent, ...content) {
  const kindOf = (node) => (node.nodeType === Node.TEXT_NODE ? "text" : described.get(node)?.kind);
  const spare = Map.groupBy(parent.childNodes, kindOf);
  const children = content
    .flat(Infinity)
    .filter((each) => each || each === 0)
    .map((each) =>
      each instanceof Described ? element(each, spare.get(each.kind)?.shift()) : text(each, spare.get("text")?.shift()),
    );
  for (const unused of [...spare.values()].flat()) unused.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

function text(content, node = document.createTextNode("")) {
  const data = visible(String(content));
  if (node.data !== data) node.data = data;
  return node;
}

function element(wanted, node = document.createElementNS(wanted.namespace, wanted.tag)) {
  const old = described.get(node)?.attributes;
  described.set(node, wanted);
  patch(node, wanted.children);
  for (const name of Object.keys({ ...old, ...wanted.attributes })) {
    const value = wanted.attributes[name];
    if (LIVE.includes(name) ? node[name] !== value : old?.[name] !== value) set(node, name, value);
  }
  if (!old && wanted.attributes.autofocus) queueMicrotask(() => node.focus());
  return node;
}

function set(node, name, value) {
  if (name.startsWith("on") || LIVE.includes(name)) node[name] = value;
  else if (name.startsWith("--")) node.style.setProperty(name, value);
  else if (value === false || value == null) node.removeAttribute(name);
  else node.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}
