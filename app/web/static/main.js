// The frame around a view. The address is `#/view/argument`.

import { takeToken } from "./api.js";
import { h, patch } from "./dom.js";
import { draft } from "./draft.js";
import { learn } from "./learn.js";
import { button, sentence, waiting } from "./parts.js";
import { recall } from "./recall.js";
import { share } from "./share.js";
import { skill } from "./skill.js";
import { skills } from "./skills.js";
import { clearStatus, outage, read, refresh, start, status } from "./state.js";
import { upkeep } from "./upkeep.js";

const VIEWS = new Map(Object.entries({ skills, skill, learn, draft, recall, upkeep, share }));
const UNDER = { skill: "skills", draft: "learn" };
const [main, project, statusBar] = ["main", "#project", "#status"].map((selector) => document.querySelector(selector));

function render() {
  const [, asked, escaped = ""] = location.hash.split("/");
  const argument = new URLSearchParams(`a=${escaped}`).get("a"); // Unlike decodeURIComponent, it never throws.
  const name = VIEWS.has(asked) ? asked : "skills";
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.hash === `#/${UNDER[name] ?? name}` ? "page" : null;
  }
  const about = read("about").answer;
  if (about) patch(project, about.project);
  main.ariaDisabled = status.doing ? "true" : null;
  patch(main, h("div", { key: location.hash }, VIEWS.get(name)(argument, about)));
  patch(statusBar, told());
  document.title = `${main.querySelector("h1").textContent} · smb`;
}

function told() {
  const bar = (kind, content, next) => h("div", { class: `told ${kind}` }, h("div", {}, content), next);
  if (status.doing) return bar("", waiting(status.doing));
  if (outage()) return bar("error", sentence(outage()), button("Try again", refresh));
  if (status.error) return bar("error", sentence(status.error), button("OK", clearStatus));
  return status.told && bar("good", status.told, button("OK", clearStatus));
}

addEventListener("hashchange", () => {
  takeToken();
  main.focus({ preventScroll: true });
});
takeToken();
start(render);
