// One box: a problem or a claim.

import { $, all, ask, debounced, deriver, go, make, problem } from "./common.js";

const section = $("#steps");
const [box, assume, reading] = [$("#problem"), $("#assume"), $("#reading")];
const derive = deriver(section);
const typed = () => ({ problem: box.value, assume: assume.value });
let asked;

/** The text, with the place of the error marked. Python counts characters, not UTF-16 units. */
function pointed({ text, position }) {
  const characters = [...text];
  const [before, after] = [characters.slice(Math.max(position - 60, 0), position), characters.slice(position + 1, position + 40)];
  return make("pre", {}, before.join(""), make("mark", {}, characters[position] ?? " "), after.join(""));
}

async function echo() {
  const own = (asked = typed());
  const found = own.problem.trim() ? await ask("read", own) : { html: "" };
  if (own !== asked) return;
  for (const field of [box, assume]) field.ariaInvalid = field.name === found.field;
  if (!found.error) return (reading.innerHTML = found.html);
  reading.replaceChildren(problem(found.error));
  if (found.text) reading.firstChild.append(pointed(found));
}

box.oninput = assume.oninput = debounced(echo, 150);
box.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  box.form.requestSubmit();
};
box.form.onsubmit = (event) => {
  event.preventDefault();
  if (box.value.trim()) go("steps", typed());
};
for (const link of all(".examples a")) link.href = `#steps?${new URLSearchParams({ assume: "", ...link.dataset })}`;

export async function show(fields) {
  if (!fields.problem) return box.focus();
  [box.value, assume.value] = [fields.problem, fields.assume ?? ""];
  await echo();
  if (!$(".error", reading)) return derive(typed(), "solution");
  $(".outcome", section).replaceChildren();
}
