// A class's marks, and the key that they are made with.

import { $, hint, make, worked } from "./common.js";
import { copied, isOutdated, save, stem, upload } from "./files.js";
import { follow, keep, store } from "./kept.js";
import { View, same, settle } from "./view.js";

const MAX_ROWS = 300; // the files have them all
const MAX_PRINTINGS = 12;
const [answers, stored, source] = [$("#answers"), $("#stored"), $("#source")];
const originals = new Map(); // each field's file on the disk, of which it holds a copy

function sheet([header, ...rows]) {
  const cell = (value) => make("td", value === null ? { className: "waiting", title: "For you to mark" } : {}, value ?? "?");
  const lines = rows.slice(0, MAX_ROWS).map((row) => make("tr", {}, ...row.map(cell)));
  const more = rows.length > MAX_ROWS ? [make("caption", {}, `The first ${MAX_ROWS} of ${rows.length} students`)] : [];
  const table = make("table", {}, ...more, make("tr", {}, ...header.map((name) => make("th", {}, name))), ...lines);
  return make("div", { className: "marks", tabIndex: 0 }, table);
}

function described({ title, papers, seed, time }) {
  const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  return `“${title}” as downloaded on ${when} (papers: ${papers}, seed: ${seed})`;
}

/** The field shows the file that is in force, whether it was chosen or dropped. */
async function hold(field, file) {
  const [copy, holder] = [file && (await copied(file)), new DataTransfer()];
  if (copy) holder.items.add(copy);
  field.files = holder.files;
  originals.set(field, copy && file);
  source.disabled = stored.files.length > 0;
  $("#forget").hidden = !source.disabled;
  settle();
}

/** An error, if a file in force is no longer what is on the disk. */
async function outdated() {
  for (const file of originals.values()) {
    if (file && (await isOutdated(file))) return { error: `“${file.name}” has changed or moved since it was chosen. Choose it again.` };
  }
}

/** `above` gives the set, seed and number of papers that are in the form. */
export function marker(above) {
  let printings = []; // what each download of papers was made from, the latest first
  const chosen = () => printings.find(({ time }) => String(time) === source.value);
  const madeFrom = ({ set, papers, seed }) => ({ set, papers, seed });
  const credits = () => ({ rounded: $("#rounded").value, method: $("#method").value });
  const typed = () => ({ ...above(), ...credits(), source: source.value, answers: answers.files[0], stored: stored.files[0] });
  const view = new View({ typed, work: $("#marks-work"), outcome: $("#sets .outcome"), point });

  /** The wrong key may be the cause of an error, such as a paper that it does not have. */
  function point({ error }) {
    if (error) view.work.append(hint(`Marking was tried with ${keyWords()}`));
  }

  function choose(printing) {
    source.value = printing?.time ?? "";
    store(source.id, source.value);
    hold(stored, null);
  }

  function list(text) {
    printings = JSON.parse(text);
    const options = printings.map((each) => new Option(described(each), each.time));
    source.replaceChildren(...options, new Option("the set above, as it is now", ""));
    if (stored.files.length) hold(stored, null); // there are newer papers, from whichever tab
  }

  /** Has the set or the seed changed since the papers were downloaded? */
  const hasChanged = (since = chosen()) => Boolean(since) && !same(madeFrom(since), { ...above(), papers: since.papers });

  function keyWords() {
    if (stored.files[0]) return `the key in ${stored.files[0].name}.`;
    if (!chosen()) return `the set above, as it is now, and seed ${above().seed}.`;
    const warning = hasChanged() ? " The set above differs from it, and was not used." : "";
    return `the key of ${described(chosen())}.${warning}`;
  }

  async function request({ answers, stored }) {
    const fields = { ...madeFrom(chosen() ?? above()), ...credits() };
    return { ...fields, answers: await upload(answers), stored: stored && (await upload(stored)) };
  }

  async function mark() {
    const failure = await outdated();
    const file = answers.files[0];
    if (!file) return;
    if (failure) {
      view.clear();
      return view.fail(failure);
    }
    const marks = await view.run("mark", request(typed()));
    if (!marks) return;
    const used = make("p", { role: "status" }, `${file.name} was marked with ${keyWords()}`);
    const prefix = stem(file.name.replace(/\.\w+$/, ""), "class");
    const buttons = marks.files.map(({ name, data }) => make("button", { onclick: () => save({ name: `${prefix}-${name}`, data }) }, name));
    view.show(used, make("div", { className: "row tools" }, ...buttons), worked(marks.html), sheet(marks.rows));
    view.reveal();
  }

  async function take(files) {
    if (files.stored) await hold(stored, files.stored);
    if (files.answers) await hold(answers, files.answers);
    mark();
  }

  /** Papers were downloaded, so the key to mark with is that of the last to be asked for, whichever came last. */
  function printed(printing) {
    const others = printings.filter((each) => !same(madeFrom(each), madeFrom(printing)));
    const text = JSON.stringify([printing, ...others].sort((a, b) => b.time - a.time).slice(0, MAX_PRINTINGS));
    store("printings", text);
    list(text);
    choose(printings[0]);
  }

  /** Another set was opened. Its key is that of its own latest download, if it has one. It may have been edited since. */
  function opened(title) {
    choose(printings.find(({ set }) => set === above().set) ?? printings.find((each) => each.title === title));
  }

  list("[]");
  follow("printings", list);
  keep(source);
  for (const field of [answers, stored]) field.onchange = () => hold(field, field.files[0]).then(mark);
  for (const field of [source, $("#rounded"), $("#method")]) field.onchange = mark;
  $("#forget").onclick = () => hold(stored, null).then(mark);
  $("#mark").onclick = () => (answers.files.length ? mark() : answers.click());
  return { take, printed, opened, hasChanged };
}
