// A student's working, marked line by line as it is typed.

import { $, badge, make } from "./common.js";
import { keep } from "./kept.js";
import { View } from "./view.js";

const [lines, assume, key] = [$("#lines"), $("#working-assume"), $("#working-key")];
const typed = () => ({ lines: lines.value, assume: assume.value, key: key.value });
const view = new View({ typed, work: $("#working .work"), outcome: $("#working .outcome"), follow: mark, delay: 350 });

function row(label, written, { status, feedback }) {
  const said = make("p", {}, badge(status), feedback === "Right." ? "" : feedback);
  const className = status === "wrong" ? "line mistake" : "line";
  return make("div", { className }, make("span", {}, label), written, said);
}

function formula(text, html) {
  if (!html) return make("code", {}, text);
  const shown = make("div", { innerHTML: html });
  if (/^=(?!=*\s*>)/.test(text)) $("math", shown).insertAdjacentHTML("afterbegin", "<mo>=</mo>"); // => is an arrow
  return shown;
}

async function mark() {
  if (!lines.value.trim()) return view.show();
  const found = await view.run("working");
  if (!found) return;
  const rows = found.lines.map((line, at) => row(`${at + 1}`, formula(line.text, found.readings[at]), line));
  if (found.answer) rows.push(row("", make("strong", {}, "The answer"), found.answer));
  view.show(...rows);
}

keep(lines, assume, key);

export const show = () => lines.focus();
