// A problem set beside its preview, and its downloads.

import { $, all, entitle, hint, make, notice, worked } from "./common.js";
import { editor } from "./editor.js";
import { chooser, download, first, saveBlob, stem, textOf } from "./files.js";
import { follow, keep, offerBack, store } from "./kept.js";
import { marker } from "./marking.js";
import { View, settle } from "./view.js";

const MISFIT = "may not fit the papers: the set or the seed had changed since they were downloaded.";
const KINDS = { set: /\.(md|markdown)$/i, stored: /\.json$/i, answers: /$/ };
const TITLE = /^ {0,3}(?:#[ \t]+(.+?)(?:[ \t]+#+)?|([^#\s].*)\n {0,3}=+)[ \t]*$/m; // Markdown's two ways
const [papers, seed, format] = [$("#papers"), $("#seed"), $("#format")];
const set = editor($("#editor"), localStorage.getItem("set") ?? "", { id: "set", "aria-labelledby": "set-label" }, edited);
const typed = () => ({ set: set.value, papers: papers.value, seed: seed.value });
const prose = () => set.value.replace(/^ *(```|~~~)[^]*?^ *\1|<!--[^]*?-->/gm, ""); // in a block, # starts a comment
const title = () => prose().match(TITLE)?.slice(1).join("").trim() || "Problem set";
const marking = marker(typed);
const preview = new View({
  typed: () => ({ set: set.value, seed: seed.value }),
  work: $("#previewing"),
  outcome: $("#preview"),
  follow: refresh,
  delay: 500,
  point,
});
const safe = new Set(); // texts that were opened or saved, and the starter
const printing = new Set(); // the fields of papers that are on their way
const swaps = []; // the texts before and after each opening
let pages;
let scrolled = 0; // kept through a slip, which empties the preview

/** Going from one set to another changes the key, whether by opening it or by Undo and Redo. */
function edited(old) {
  store("set", set.value);
  if (swaps.some((pair) => pair.includes(old) && pair.includes(set.value))) marking.opened(title());
  settle();
}

function point({ line }) {
  set.mark(line);
  if (line) preview.work.append(make("button", { onclick: () => set.go(line) }, `Go to line ${line}`));
}

function display() {
  preview.outcome.replaceChildren(worked(pages[$("[name=view]:checked").value]));
  preview.outcome.scrollTop = scrolled;
}

async function refresh() {
  entitle("sets", title());
  if (!set.value.trim()) return preview.show();
  const found = await preview.run("preview");
  if (!found) return;
  pages = found;
  preview.show();
  display();
}

/** Put another set in the editor, and offer back one that is nowhere else. */
function replace(text) {
  const old = set.value;
  set.value = text;
  swaps.push([old, set.value]);
  edited(old);
  if (!old.trim() || old === set.value || safe.has(old)) return;
  offerBack("The set that was in the editor has been replaced.", "Bring it back", () => replace(old));
}

async function open(file) {
  const text = await textOf(file);
  if (text === null) return;
  replace(text);
  safe.add(text);
}

function saveSet() {
  saveBlob(`${stem(title(), "set")}.md`, set.value);
  safe.add(set.value);
}

async function makeFile({ name, key }) {
  const [fields, heading, time] = [typed(), title(), Date.now()];
  const ending = name.includes(".") ? name : `${name}.${format.value}`;
  const file = `${stem(heading, "set")}-${ending}`;
  const mayDiffer = key && marking.hasChanged([...printing].at(-1));
  if (name === "papers") printing.add(fields);
  const isSaved = await download(file, { ...fields, key });
  printing.delete(fields);
  if (!isSaved) return;
  if (name === "papers") marking.printed({ ...fields, title: heading, time });
  if (mayDiffer) notice(hint(`The ${file} of ${new Date(time).toLocaleTimeString()} ${MISFIT}`), { isLasting: true });
}

export async function take(files) {
  const kindOf = ({ name }) => Object.keys(KINDS).find((kind) => KINDS[kind].test(name));
  const [source, stored, answers] = Object.keys(KINDS).map((kind) => first(files.filter((file) => kindOf(file) === kind)));
  if (source) await open(source);
  if (stored || answers) marking.take({ stored, answers });
}

keep(papers, seed);
follow("set", (text) => (set.value = text));
chooser($("#open-set"), $("#set-file"), ([file]) => open(file));
preview.outcome.onscroll = () => preview.outcome.hasChildNodes() && (scrolled = preview.outcome.scrollTop);
for (const choice of all("[name=view]")) choice.onchange = () => preview.outcome.hasChildNodes() && display();
for (const button of all("#sets [data-name]")) button.onclick = () => makeFile(button.dataset);
$("#save-set").onclick = saveSet;

export async function show() {
  if (set.value.trim()) return;
  const starter = await (await fetch("starter.md")).text();
  safe.add(starter);
  if (!set.value.trim()) set.value = starter;
  settle();
}
