// A teacher's notes, with each mistake beside its line.

import { $, badge, entitle, make } from "./common.js";
import { chooser, first, textOf, upload } from "./files.js";
import { keep, offerBack, store } from "./kept.js";
import { View, settle } from "./view.js";

const NOTHING = "No equation or inequality was found.";
const DOLLARS = "Mathematics needs dollar signs round it, as in $6/36 = 1/6$.";
const MARKUPS = { tex: /\.(tex|ltx|latex)$/i, ipynb: /\.ipynb$/i, md: /$/ };
const [box, markup, everything] = [$("#pasted"), $("#markup"), $("#everything")];
const typed = () => ({ text: box.value, markup: markup.value });
const view = new View({ typed, work: $("#notes .work"), outcome: $("#notes .outcome"), point: () => entitle("notes", "") });
let report;
let opened; // the text of the last file, which is safe on the disk

function finding({ status, html, advice }) {
  const formula = html && status !== "skipped" ? [make("span", { innerHTML: html }), make("br")] : [];
  return make("p", {}, badge(status), ...formula, advice);
}

function list() {
  const found = new Map();
  for (const each of report.relations) {
    if (everything.checked || ["refuted", "undecided"].includes(each.status)) found.set(each.line, [...(found.get(each.line) ?? []), each]);
  }
  const isShown = (number) => everything.checked || [-1, 0, 1].some((gap) => found.has(number + gap));
  const nothing = report.warnings.length ? NOTHING : `${NOTHING} ${DOLLARS}`; // a warning gives the true cause
  view.show(make("p", { role: "status" }, report.relations.length ? `${report.summary}.` : nothing));
  for (const warning of report.warnings) view.outcome.append(make("p", { className: "undecided" }, warning));
  report.text.split("\n").forEach((text, i) => {
    if (!isShown(i + 1)) return;
    const own = found.get(i + 1) ?? [];
    const line = make("div", { className: "line" }, make("span", {}, i + 1), make("code", {}, text), make("div", {}, ...own.map(finding)));
    line.classList.toggle("mistake", own.some((each) => each.status === "refuted"));
    line.classList.toggle("gap", !isShown(i));
    view.outcome.append(line);
  });
}

async function check(name) {
  const suffix = `.${markup.value}`; // the server goes by this, so it must be what the form says
  const sent = upload(new File([box.value], name?.endsWith(suffix) ? name : `notes${suffix}`));
  const found = await view.run("check", sent.then((notes) => ({ notes })));
  if (!found) return;
  report = found;
  list();
  entitle("notes", name);
  view.reveal();
}

/** Put other notes in the box, and offer back any that were typed there. */
function replace(fields) {
  const old = typed();
  [box.value, markup.value] = [fields.text, fields.markup];
  for (const field of [markup, box]) store(field.id, field.value);
  settle();
  if (!old.text.trim() || [opened, box.value].includes(old.text)) return;
  offerBack("The notes that were in the box have been replaced.", "Bring them back", () => replace(old));
}

export async function take(files) {
  const file = first(files);
  const text = await textOf(file);
  if (text === null) return;
  replace({ text, markup: Object.keys(MARKUPS).find((kind) => MARKUPS[kind].test(file.name)) });
  opened = box.value;
  check(file.name);
}

keep(box, markup);
chooser($("#open-notes"), $("#notes-file"), take);
box.form.onsubmit = (event) => {
  event.preventDefault();
  check();
};
everything.onchange = () => view.outcome.hasChildNodes() && list();

export const show = () => box.focus();
