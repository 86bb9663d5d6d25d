// The address says which part is shown, and with what in it.

import { $, all, notice, oneLine, problem } from "./common.js";
import { onDrop } from "./files.js";
import * as notes from "./notes.js";
import * as puzzles from "./puzzles.js";
import * as sets from "./sets.js";
import * as steps from "./steps.js";
import { settle } from "./view.js";
import * as working from "./working.js";

const PARTS = { steps, working, puzzles, notes, sets };
let part;

function route() {
  const [name, query] = location.hash.slice(1).split("?");
  part = Object.hasOwn(PARTS, name) ? name : "steps";
  for (const section of all("main > section")) section.hidden = section.id !== part;
  for (const link of all("header nav a")) link.ariaCurrent = link.dataset.part === part ? "page" : null;
  const link = $("header [aria-current]");
  document.title = link.dataset.title ?? `${link.textContent} · symbolic`;
  PARTS[part].show(Object.fromEntries(new URLSearchParams(query)));
  settle();
}

function drop(files) {
  const name = $("header [aria-current]").textContent; // the notice may be read on another part
  if (PARTS[part].take) PARTS[part].take(files);
  else notice(problem({ error: `${name} takes no files. Drop notes on Notes, and a set or its answers on Problem sets.` }));
}

function paste(event) {
  const text = event.clipboardData.getData("text");
  if (event.target.type !== "text" || !/[\r\n]/.test(text.trim())) return;
  event.preventDefault();
  document.execCommand("insertText", false, oneLine(text)); // the one way that Undo knows of
}

/** A class on the page that follows the system until its button is pressed. */
function look(name, system) {
  const apply = () => {
    const isOn = JSON.parse(localStorage.getItem(name)) ?? system.matches;
    $(`#${name}`).ariaPressed = document.documentElement.classList.toggle(name, isOn);
  };
  $(`#${name}`).onclick = () => {
    localStorage.setItem(name, !document.documentElement.classList.contains(name));
    apply();
  };
  system.onchange = apply;
  apply();
}

// On Back from another page, a browser would refill the fields with its own older copies, over ours and with no event.
for (const field of all("input, textarea, select")) field.setAttribute("autocomplete", "off");

look("dark", matchMedia("(prefers-color-scheme: dark)"));
look("large", { matches: false });
onDrop(drop);
addEventListener("paste", paste);
addEventListener("hashchange", route);
addEventListener("load", route); // any sooner, and the browser would scroll to the part and take the focus
