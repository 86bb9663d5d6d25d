// A simulation to watch: the running mean of ever larger batches of games.

import { $ } from "./common.js";
import { ask } from "./requests.js";

const WATCHED = {
  escape: ["best_chance", "the share of escapes under the best rule"],
  bridge: ["expected_survivors", "the mean number of survivors"],
  monty_hall: ["switch", "the share that switching wins"],
};
const KEPT = { ignorant: "the host showed no car", biased: "the host opened door 3" };
const [LEFT, RIGHT, TOP, BOTTOM, DECADES] = [70, 600, 12, 225, 5]; // from 10 games to a million
const short = (x, digits) => Number(x.toPrecision(digits));
const isTiny = (x) => x !== 0 && Math.abs(x) < 0.001;
const figures = (x, digits) => (isTiny(x) ? short(x, digits).toExponential() : short(x, digits));
const counted = (games) => games.toLocaleString("en");

function draw(figure, points, exact) {
  const reach = 1.1 * Math.max(...points.map(([, value]) => Math.abs(value - exact)), 0.02 * Math.abs(exact), 1e-9);
  const x = (games) => LEFT + ((Math.log10(games) - 1) / DECADES) * (RIGHT - LEFT);
  const y = (value) => (TOP + BOTTOM) / 2 - ((value - exact) / reach) * ((BOTTOM - TOP) / 2);
  const across = ["10", "100", "1,000", "10,000", "100,000", "10⁶"].map((label, i) => {
    const at = x(10 ** (i + 1));
    return `<path class="axis" d="M${at} ${TOP}V${BOTTOM}"/><text x="${at}" y="${BOTTOM + 22}" text-anchor="middle">${label}</text>`;
  });
  const up = [-0.9, 0, 0.9].map((share) => exact + share * reach);
  $("svg", figure).innerHTML = `${across.join("")}
    ${up.map((value) => `<text x="${LEFT - 8}" y="${y(value) + 4}" text-anchor="end">${figures(value, 3)}</text>`).join("")}
    <text x="${(LEFT + RIGHT) / 2}" y="${BOTTOM + 48}" text-anchor="middle">games played</text>
    <path class="exact" d="M${LEFT} ${y(exact)}H${RIGHT}"/>
    <polyline class="path" points="${points.map(([games, value]) => `${x(games)},${y(value)}`).join(" ")}"/>`;
}

/** Play in a view, until the signal stops it. */
export async function simulate(view, signal) {
  const [fields, seed, points] = [view.typed(), Math.floor(Math.random() * 1e9), []];
  const [name, meaning] = WATCHED[fields.puzzle];
  const figure = $("#simulation").content.firstElementChild.cloneNode(true);
  let [played, kept, total] = [0, 0, 0];
  for (let step = 0; step <= 12 * DECADES; step++) {
    const pause = new Promise((resolve) => setTimeout(resolve, 140));
    const trials = Math.round(10 ** (1 + step / 12)) - played;
    const run = await ask("simulate", { ...fields, seed: seed + step, trials }, signal);
    if (!run) return;
    if (run.error) return view.fail(run);
    const { estimate, exact, games } = run.results[name] ?? Object.values(run.results)[0];
    [played, kept, total] = [played + trials, kept + games, total + games * estimate];
    if (!kept) continue;
    const mean = total / kept;
    points.push([played, mean]);
    draw(figure, points, exact);
    const which = kept < played ? `In the ${counted(kept)} games where ${KEPT[fields.host]}` : `After ${counted(kept)} games`;
    $("figcaption", figure).textContent =
      `${which}, ${meaning} is ${isTiny(mean) ? figures(mean, 3) : mean.toFixed(4)}. The exact value, dashed, is ${figures(exact, 7)}.`;
    if (!figure.isConnected) {
      view.show(figure);
      view.reveal();
    }
    await pause;
  }
}
