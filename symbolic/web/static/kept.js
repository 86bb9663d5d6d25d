// What the browser keeps. Every tab follows the latest change, so an older one never writes over it.

import { $, hint, make, notice, problem } from "./common.js";
import { settle } from "./view.js";

const unkept = new Map(); // the notice of each text that did not fit

/** Tell of work that a reload would lose. Until the notice is closed, the browser asks before leaving. */
function atRisk(element) {
  const row = notice(element, { isLasting: true });
  row.classList.add("at-risk");
  return row;
}

addEventListener("beforeunload", (event) => $("#tray .at-risk") && event.preventDefault());

/** Offer to undo a replacement. */
export function offerBack(words, label, restore) {
  const back = make("button", {}, label);
  const row = atRisk(make("div", {}, hint(words), back));
  back.onclick = () => {
    row.remove();
    restore();
  };
}

export function store(name, text) {
  unkept.get(name)?.remove();
  try {
    localStorage.setItem(name, text);
  } catch {
    const error = "This is too long for the browser to keep, and will be lost on reload. Save a copy.";
    unkept.set(name, atRisk(problem({ error })));
  }
}

/** Give `take` what is stored under a name: now, and whenever another tab changes it. */
export function follow(name, take) {
  let known = null;
  const look = () => {
    const text = localStorage.getItem(name);
    if (text !== null && text !== known) take(text);
    known = text;
  };
  const catchUp = () => {
    look();
    settle();
  };
  addEventListener("storage", (event) => event.key === name && ((known = null), catchUp()));
  addEventListener("pageshow", (event) => event.persisted && catchUp()); // it heard nothing while it was away
  look();
}

/** Keep fields, each under its id. */
export function keep(...fields) {
  for (const field of fields) {
    follow(field.id, (text) => (field.value = text));
    field.addEventListener("input", () => store(field.id, field.value));
  }
}
