// The elements that every part makes.

const MEANINGS = {
  proved: ["✓ proved", "The kernel has checked a proof of this."],
  model: ["model", "This turns the question into mathematics, by a definition or a model. It cannot be proved."],
  cited: ["cited", "This uses a named theorem, which is quoted and not proved here."],
  conjectured: ["conjectured", "This fits the cases that were tried, and may fail for others."],
  refuted: ["✗ false", "The kernel has checked a counterexample."],
  undecided: ["undecided", "No proof and no counterexample was found."],
  right: ["✓ right", "It is proved to say the same as the line before, or is taken as given."],
  rounded: ["✓ rounded", "It is the right answer, correctly rounded."],
  wrong: ["✗ wrong", "The kernel has checked a value that shows the fault."],
  widens: ["widens", "It keeps every solution and lets in more, which a later line must drop."],
  unclear: ["unclear", "It could not be read, or could be neither proved nor refuted."],
  skipped: ["skipped", "This was not taken as a claim."],
};

export const $ = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Strings among the children are text, never markup. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const hint = (text) => make("p", { className: "hint", role: "status" }, text);

/** The text, with the place of the error marked. Python counts characters, not UTF-16 units. */
function pointed({ text, position }) {
  const characters = [...text];
  const [before, after] = [characters.slice(Math.max(position - 60, 0), position), characters.slice(position + 1, position + 40)];
  return make("pre", {}, before.join(""), make("mark", {}, characters[position] ?? " "), after.join(""));
}

/** A message may start with a formula or a file name, so it keeps its letter case. */
export function problem(failure) {
  const element = make("div", { className: "error", role: "alert" }, failure.error);
  if (failure.text) element.append(pointed(failure));
  return element;
}

export function badge(status) {
  const [name, title] = MEANINGS[status];
  return make("abbr", { className: `status ${status}`, title }, name);
}

/** Our own HTML, with the status of each step, and what each status means. */
export function worked(html) {
  const page = make("div", { innerHTML: html });
  const reasons = all("[data-status]", page);
  for (const reason of reasons) reason.append(" ", badge(reason.dataset.status));
  const statuses = [...new Set(reasons.map((reason) => reason.dataset.status))];
  const legend = statuses.flatMap((status) => [make("dt", {}, badge(status)), make("dd", {}, MEANINGS[status][1])]);
  if (legend.length) page.append(make("dl", { className: "legend" }, ...legend));
  return page;
}

/** Several lines, for a field of one. A browser would run them together, and "a = 2" and "b = 3" would say a = 2b = 3. */
export const oneLine = (text) => text.trim().replace(/[\s;]*[\r\n][\s;]*/g, "; ");

/** Say something that belongs to no one result. It stays until it is closed or, unless it is lasting, a form changes. */
export function notice(element, { isLasting = false, attempt } = {}) {
  const close = make("button", { type: "button", ariaLabel: "Close", onclick: () => row.remove() }, "×");
  const row = make("div", { className: "notice" }, element, close);
  row.classList.toggle("lasting", isLasting);
  if (attempt) row.dataset.attempt = attempt;
  $("#tray").append(row);
  return row;
}

/** Take away the notices of an earlier try at `attempt` or, without one, all that do not last. */
export function moveOn(attempt) {
  const isOver = (row) => (attempt ? row.dataset.attempt === attempt : !row.matches(".lasting"));
  for (const row of all("#tray .notice").filter(isOver)) row.remove();
}

export function entitle(part, subject) {
  const link = $(`header nav a[data-part=${part}]`);
  link.dataset.title = `${subject || link.textContent} · symbolic`;
  if (link.ariaCurrent) document.title = link.dataset.title;
}
