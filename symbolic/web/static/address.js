// An address with a query gives the result that is shown. One without gives the form as it was left unsent.

import { $, entitle } from "./common.js";
import { same, settle } from "./view.js";

/** `fill` puts fields in the form, `solve` starts on them, and `subject` names them. Returns the part's `show`. */
export function addressed(part, form, view, { fill, solve, subject }) {
  const [bare, link] = [`#${part}`, $(`header nav a[data-part=${part}]`)];
  let sent;

  // Each entry of the history has its own draft. A new entry starts from the part's latest.
  const draft = () => JSON.parse(sessionStorage.getItem(history.state?.draft ?? part));

  function keepDraft() {
    const state = { draft: crypto.randomUUID(), isEdit: Boolean(sent) };
    if (sent) history.pushState(state, "", bare);
    else if (!history.state?.draft) history.replaceState(state, "", bare);
    for (const name of [history.state.draft, part]) sessionStorage.setItem(name, JSON.stringify(view.typed()));
  }

  function unsent() {
    sent = null;
    link.hash = bare;
    entitle(part, "");
  }

  function send(move) {
    sent = view.typed();
    link.hash = `${bare}?${new URLSearchParams(sent)}`;
    history[move](null, "", link.hash);
    entitle(part, subject());
    if (!view.isCurrent) solve();
  }

  form.addEventListener("input", () => {
    if (same(sent, view.typed())) return;
    keepDraft();
    unsent();
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!subject()) return;
    for (const name of [history.state?.draft, part]) sessionStorage.removeItem(name);
    const isRepeat = same(sent, view.typed());
    if (isRepeat) view.clear(); // what ran out of time may succeed at a second try
    send(isRepeat || history.state?.isEdit ? "replaceState" : "pushState");
  });

  return (fields) => {
    const waiting = Object.keys(fields).length ? null : draft();
    fill(waiting ?? fields);
    settle();
    if (!waiting && subject()) return send("replaceState");
    view.clear();
    unsent();
    if (waiting) keepDraft();
  };
}
