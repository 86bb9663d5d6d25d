// One box: a problem or a claim.

import { addressed } from "./address.js";
import { $, make, oneLine } from "./common.js";
import examples from "./examples.js";
import { stem } from "./files.js";
import { derive } from "./solution.js";
import { View } from "./view.js";

const [box, assume] = [$("#problem"), $("#assume")];
const typed = () => ({ problem: box.value, assume: assume.value });
const subject = () => box.value.trim();
const solution = new View({ typed, work: $("#steps .work"), outcome: $("#steps .outcome") });
const reading = new View({ typed, work: $("#misread"), outcome: $("#read"), follow: echo, delay: 150, point });

function point({ field }) {
  for (const each of [box, assume]) each.ariaInvalid = each.name === field;
}

async function echo() {
  if (!subject()) return reading.show();
  const found = await reading.run("read");
  if (found) reading.show(make("div", { innerHTML: found.html }));
}

function fill(fields) {
  [box.value, assume.value] = [fields.problem ?? "", oneLine(fields.assume ?? "")];
  if (!fields.problem) box.focus();
}

async function solve() {
  if (await derive(solution, stem(`${box.value} ${assume.value}`, "solution"))) solution.reveal();
}

box.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  box.form.requestSubmit();
};

for (const [group, topics] of Object.entries(examples)) {
  const links = Object.entries(topics).map(([topic, [problem, assume = ""]]) =>
    make("a", { href: `#steps?${new URLSearchParams({ problem, assume })}`, title: problem }, topic),
  );
  $(".examples").append(make("dt", {}, group), make("dd", {}, ...links));
}

export const show = addressed("steps", box.form, solution, { fill, solve, subject });
