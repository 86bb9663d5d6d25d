// The three puzzles, and a simulation to watch.

import { $, all, ask, deriver, go, problem } from "./common.js";

const section = $("#puzzles");
const [form, play, figure] = [$("form", section), $("#play"), $("#simulation")];
const derive = deriver(section);
const WATCHED = {
  escape: ["best_chance", "the share of escapes under the best rule"],
  bridge: ["expected_survivors", "the mean number of survivors"],
  monty_hall: ["switch", "the share that switching wins"],
};
const [LEFT, RIGHT, TOP, BOTTOM, DECADES] = [70, 600, 12, 225, 5]; // from 10 games to a million
let puzzle, playing;

const typed = () => ({ puzzle, ...Object.fromEntries(new FormData(form)) });
const short = (x, digits) => Number(x.toPrecision(digits));

function draw(points, exact) {
  const reach = 1.1 * Math.max(...points.map(([, value]) => Math.abs(value - exact)), 0.02 * Math.abs(exact), 1e-9);
  const x = (games) => LEFT + ((Math.log10(games) - 1) / DECADES) * (RIGHT - LEFT);
  const y = (value) => (TOP + BOTTOM) / 2 - ((value - exact) / reach) * ((BOTTOM - TOP) / 2);
  const across = ["10", "100", "1,000", "10,000", "100,000", "10⁶"].map((label, i) => {
    const at = x(10 ** (i + 1));
    return `<path class="axis" d="M${at} ${TOP}V${BOTTOM}"/><text x="${at}" y="${BOTTOM + 22}" text-anchor="middle">${label}</text>`;
  });
  const up = [-0.9, 0, 0.9].map((share) => exact + share * reach);
  $("svg", figure).innerHTML = `${across.join("")}
    ${up.map((value) => `<text x="${LEFT - 8}" y="${y(value) + 4}" text-anchor="end">${short(value, 3)}</text>`).join("")}
    <text x="${(LEFT + RIGHT) / 2}" y="${BOTTOM + 48}" text-anchor="middle">games played</text>
    <path class="exact" d="M${LEFT} ${y(exact)}H${RIGHT}"/>
    <polyline class="path" points="${points.map(([games, value]) => `${x(games)},${y(value)}`).join(" ")}"/>`;
}

function stop() {
  playing?.abort();
  playing = null;
  play.textContent = "Simulate";
}

/** The running mean of ever larger batches of games. */
async function simulate() {
  const { signal } = (playing = new AbortController());
  const [name, meaning] = WATCHED[puzzle];
  const [fields, seed, points] = [typed(), Math.floor(Math.random() * 1e9), []];
  let [games, counted, total] = [0, 0, 0];
  play.textContent = "Stop";
  $(".work", section).replaceChildren();
  for (let step = 0; step <= 12 * DECADES; step++) {
    const pause = new Promise((resolve) => setTimeout(resolve, 140));
    const trials = Math.round(10 ** (1 + step / 12)) - games;
    const run = await ask("simulate", { ...fields, seed: seed + step, trials }, signal);
    if (!run) return;
    if (run.error) {
      $(".work", section).replaceChildren(problem(run.error));
      break;
    }
    const { estimate, exact, resolution } = run.results[name] ?? Object.values(run.results)[0];
    games += trials;
    if (estimate === 0 && resolution === 1) continue; // the host showed a car in every game
    [counted, total] = [counted + trials, total + trials * estimate];
    points.push([games, total / counted]);
    figure.hidden = false;
    draw(points, exact);
    $("figcaption", figure).textContent =
      `After ${games.toLocaleString("en")} games, ${meaning} is ${(total / counted).toFixed(4)}. The exact value, dashed, is ${short(exact, 7)}.`;
    await pause;
    if (signal.aborted) return;
  }
  stop();
}

play.onclick = () => (playing ? stop() : simulate());
form.onchange = () => (form.elements.bias.disabled = form.elements.host.value !== "biased");
form.onsubmit = (event) => {
  event.preventDefault();
  go("puzzles", typed());
};

export function show(fields) {
  stop();
  figure.hidden = true;
  puzzle = Object.hasOwn(WATCHED, fields.puzzle ?? "") ? fields.puzzle : (puzzle ?? "escape");
  for (const link of all(".choices a")) link.ariaCurrent = link.hash.endsWith(puzzle) ? "page" : null;
  for (const group of all("fieldset", form)) group.hidden = group.disabled = group.name !== puzzle;
  for (const field of all("input, select", form)) field.value = fields[field.name] ?? field.value;
  form.onchange();
  derive(typed(), puzzle);
}
