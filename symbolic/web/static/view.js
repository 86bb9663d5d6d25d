// What is on show belongs to what is in the form. Every result on the page is in a View.

import { hint, moveOn, problem } from "./common.js";
import { watched } from "./requests.js";

const views = [];

export function same(a, b) {
  return Boolean(a && b) && Object.keys({ ...a, ...b }).every((name) => a[name] === b[name]);
}

export class View {
  #seen; // the fields when they were last looked at
  #job; // the one job whose outcome may be shown
  #retired; // a live view's last job, left to finish until the next one starts
  #timer;

  /**
   * `typed` gives the fields on which the result depends. Progress and errors go in `work`, and the result in `outcome`.
   * A live view has `follow`, which is called `delay` ms after a change, and its old result fades until then.
   * `point` is told of each error, and is given {} when the error no longer applies.
   */
  constructor({ typed, work, outcome, follow, delay, point = () => {} }) {
    Object.assign(this, { typed, work, outcome, follow, delay, point });
    views.push(this);
  }

  /** Is a result for the present fields on show, or on its way? */
  get isCurrent() {
    return Boolean(this.#job) && !this.#job.signal.aborted && same(this.#seen, this.typed());
  }

  clear() {
    clearTimeout(this.#timer);
    if (this.follow) this.#retired = this.#job ?? this.#retired;
    else this.#job?.abort();
    this.#job = this.#timer = undefined;
    this.#seen = this.typed();
    this.work.replaceChildren();
    this.point({});
    if (this.follow) this.outcome.classList.add("stale");
    else this.show();
  }

  settle() {
    const delay = this.#seen ? this.delay : 0;
    if (!same(this.#seen, this.typed())) this.clear();
    const isDue = this.follow && !this.#job && !this.#timer && !this.work.closest("[hidden]");
    if (isDue) this.#timer = setTimeout(this.follow, delay);
  }

  /** Start on the present fields. The controller is aborted when they change. */
  begin() {
    this.clear();
    this.#retired?.abort(); // not sooner, since cancelling costs the server a warm worker
    return (this.#job = new AbortController());
  }

  /** The outcome of a job; or null if it failed, was cancelled, or is for fields that have since changed. */
  async run(name, fields = this.typed()) {
    const job = this.begin();
    const found = await watched(name, await fields, this.work, job);
    this.settle();
    if (job !== this.#job) return null;
    if (found && !found.error) return found;
    this.fail(found);
    return null;
  }

  /** Show an error or, without one, that the job was cancelled. */
  fail(failure) {
    this.#job?.abort();
    this.show();
    this.work.replaceChildren(failure ? problem(failure) : hint("Cancelled."));
    this.point(failure ?? {});
  }

  show(...children) {
    this.outcome.classList.remove("stale");
    this.outcome.replaceChildren(...children);
  }

  /** Scroll to the result, if it would be missed. */
  reveal() {
    const room = document.documentElement.classList.contains("large") ? 0.3 : 0.8;
    if (this.outcome.getBoundingClientRect().top > room * innerHeight) this.outcome.scrollIntoView();
  }
}

/** Call this after filling in a field. Typing and choosing call it themselves. */
export function settle() {
  for (const view of views) view.settle();
}

addEventListener("change", settle);
addEventListener("input", () => {
  moveOn();
  settle();
});
