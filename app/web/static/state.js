// How every view works. A view is a function that is called again whenever anything changes, and holds nothing itself.
//
//   kept   has all that the person typed or chose. It outlasts a change of view and a reload.
//   read   gives what the server says. It asks again after each action, and when the person returns to the window.
//   local  makes a handler that only changes what is kept.
//   act    makes a handler that calls the server. One runs at a time, and no button works until its result is shown.

import { Unanswered, call } from "./api.js";

const record = (fields) => Object.assign(Object.create(null), fields); // A skill may be named "constructor".
const everything = JSON.parse(sessionStorage.getItem("kept") ?? "{}", (_, value) =>
  value && typeof value === "object" && !Array.isArray(value) ? record(value) : value,
);
const slots = new Map();
let used, render;
let actions = 0;
let returns = 0;

/** `{ doing }` during an action, then `{ told }` or `{ error }`. */
export let status = {};

export const kept = (...path) => path.reduce((parent, name) => (parent[name] ??= record()), everything);
export const forget = (name) => delete everything[name];

/** `{ answer, error, isCurrent, isUnanswered }`. The last answer stays until the next comes. A view reads a route once. */
export function read(route, parameters = {}) {
  const slot = slots.get(route) ?? slots.set(route, {}).get(route);
  const question = JSON.stringify([parameters, actions]);
  used.add(route);
  if (!slot.asking && (slot.question !== question || slot.returns !== returns)) ask(slot, route, parameters, question);
  const isCurrent = slot.question === question && (slot.asking ?? question) === question && !slot.unanswered;
  return { answer: slot.answer, error: slot.error, isCurrent, isUnanswered: Boolean(slot.unanswered) };
}

async function ask(slot, route, parameters, question) {
  Object.assign(slot, { asking: question, returns });
  const result = await call(route, parameters).then(
    (answer) => ({ answer }),
    (error) =>
      error instanceof Unanswered ? { answer: slot.answer, unanswered: error.message } : { error: error.message },
  );
  Object.assign(slot, { question, asking: null, answer: null, error: null, unanswered: null }, result);
  draw();
}

/** Why the view may be out of date, if the server cannot be reached. */
export const outage = () => [...used].map((route) => slots.get(route).unanswered).find(Boolean);

export const local = (change) => (event) => {
  change(event);
  draw();
};

/** `work` returns what to tell the person. */
export const act = (doing, work) => async (event) => {
  if (status.doing) return;
  status = { doing };
  draw();
  try {
    status = { told: await work(event) };
  } catch (error) {
    status = { error: error.message };
  }
  actions++;
  draw();
};

export const clearStatus = local(() => (status = status.doing ? status : {}));
export const refresh = local(() => returns++);

/** For an action that leads to another view, where what it tells is still shown. */
export function go(address) {
  history.pushState(null, "", address);
  arrive();
}

function arrive() {
  slots.clear();
  scrollTo(0, 0);
}

function draw() {
  used = new Set();
  render();
  for (const route of slots.keys()) if (!used.has(route)) slots.delete(route);
}

function save(event) {
  try {
    sessionStorage.setItem("kept", JSON.stringify(everything));
  } catch {
    sessionStorage.removeItem("kept");
    event.preventDefault(); // It is too much to keep, so the browser asks before it leaves.
  }
}

/** The second click of two, or a held key, would press whichever button has taken the place of the first. */
function pressOnce(event) {
  const isAgain = event.detail > 1 || (event.repeat && event.key === "Enter");
  const isOff = event.type === "click" && event.target.closest("[aria-disabled=true]");
  if (event.target.closest("button, [type=file]") && (isAgain || isOff)) {
    event.preventDefault();
    event.stopPropagation();
  }
}

export function start(renderPage) {
  render = renderPage;
  addEventListener("hashchange", () => {
    arrive();
    clearStatus();
  });
  addEventListener("focus", refresh);
  addEventListener("visibilitychange", (event) => (document.hidden ? save(event) : refresh()));
  addEventListener("beforeunload", save);
  addEventListener("click", pressOnce, { capture: true });
  addEventListener("keydown", pressOnce, { capture: true });
  draw();
}
