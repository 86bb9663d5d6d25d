// An address with a query gives the result that is shown. One without gives the form as it was left unsent.

import { $, entitle } from "./common.js";
import { same, settle } from "./view.js";

/** `fill` puts fields in the form, `solve` starts on them, and `subject` names them. Returns the part's `show`. */
export function addressed(part, form, view, { fill, solve, subject }) {
  const [bare, link] = [`#${part}`, $(`header nav a[data-part=${part}]`)];
  let sent;

  // An entry of the history names its draft. A new entry shares the part's latest, so Back never gives an older copy.
  const draftName = () => history.state?.draft ?? sessionStorage.getItem(part);
  const draft = () => JSON.parse(sessionStorage.getItem(draftName()));

  function keepDraft(name = crypto.randomUUID()) {
    const state = { draft: name, isEdit: Boolean(sent) };
    if (sent) history.pushState(state, "", bare);
    else if (!history.state?.draft) history.replaceState(state, "", bare);
    sessionStorage.setItem(history.state.draft, JSON.stringify(view.typed()));
    sessionStorage.setItem(part, history.state.draft);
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
    if (waiting) keepDraft(draftName());
  };
}
