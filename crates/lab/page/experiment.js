// The settings of one lesson. They live in the URL, and each change to them asks for a new view.

import { getView, save } from "./api.js";
import { button, complain, part } from "./dom.js";

/** @import { Lesson, View } from "./api.js" */

/** How long a slow run may hold up the one after it, in milliseconds. */
const HEAD_START = 200;

export class Experiment {
  /** Called when a setting changes. @type {(() => void)[]} */
  onChange = [];
  /** Called with each view, and whether it is of the settings as they now stand. @type {((view: View, current: boolean) => void)[]} */
  onView = [];
  /** Called when a run is refused. @type {(() => void)[]} */
  onRefusal = [];

  #settings = new URLSearchParams(location.search);
  /** Changes are numbered, so that a late reply is known for what it is. */
  #latest = 0;
  #sent = -1;
  #shown = -1;
  /** The query of the view on show. @type {string | undefined} */
  #showing;
  /** When each unanswered request was sent. @type {Map<number, number>} */
  #waiting = new Map();
  #retry = 0;
  #pause = 0;

  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
  }

  /** A setting's text, or its default. @param {string} name */
  get(name) {
    const control = this.control(name);
    const onTable = this.#settings.has("upload") ? control?.on_table : null;
    return this.#settings.getAll(name).at(-1) ?? onTable ?? control?.default ?? "";
  }

  /** @param {string} name */
  control(name) {
    return this.lesson.controls.find((control) => control.name === name);
  }

  /** Changes settings. Null returns one to its default. @param {Record<string, string | null>} changes */
  set(changes) {
    const before = this.#query();
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) this.#settings.delete(name);
      else this.#settings.set(name, value);
    }
    if (this.#query() === before) return;
    this.#settings.set("seed", this.get("seed"));
    this.start();
  }

  /** The changes that would clear every setting of these kinds. @param {string[]} kinds */
  clearing(...kinds) {
    const controls = this.lesson.controls.filter((control) => kinds.includes(control.kind));
    return Object.fromEntries(controls.map((control) => [control.name, null]));
  }

  /** Replaces every setting. @param {string} query */
  load(query) {
    this.#settings = new URLSearchParams(query);
    this.start();
  }

  /** Runs the lesson with the settings as they stand. */
  start() {
    this.#latest += 1;
    this.#send();
    part("stage").ariaBusy = "true";
    this.#writeAddress();
    for (const listener of this.onChange) listener();
  }

  /** Saves a file of the run that is on show. @param {string} file */
  save(file) {
    save(this.lesson.name, file, this.#showing ?? this.#query()).catch(complain);
  }

  /** Commas and the like are safe in a query, and a link reads better with them as they are. */
  #query() {
    return this.#settings.toString().replace(/%(2C|3A|3B)/g, decodeURIComponent);
  }

  /** Rewriting the address costs a browser as much as drawing a map, so it waits for a pause. */
  #writeAddress() {
    const address = `/${this.lesson.name}?${this.#query()}`.replace(/\?$/, "");
    clearTimeout(this.#pause);
    this.#pause = window.setTimeout(() => history.replaceState(null, "", address), 120);
  }

  /** Asks for the latest settings only: those that a slider passed while a run was under way are skipped. */
  async #send() {
    clearTimeout(this.#retry);
    if (this.#sent === this.#latest || this.#waiting.size > 1) return;
    const wait = Math.max(...this.#waiting.values()) + HEAD_START - performance.now();
    if (wait > 0) {
      this.#retry = window.setTimeout(() => this.#send(), wait);
      return;
    }
    const [turn, query] = [this.#latest, this.#query()];
    this.#sent = turn;
    this.#waiting.set(turn, performance.now());
    const slow = setTimeout(() => part("stage").classList.toggle("slow", turn > this.#shown), HEAD_START);
    const outcome = await getView(this.lesson.name, query).catch((/** @type {Error} */ error) => error);
    clearTimeout(slow);
    this.#waiting.delete(turn);
    this.#send();
    if (turn < this.#shown) return;
    this.#shown = turn;
    part("stage").classList.remove("slow");

    const current = turn === this.#latest;
    if (!(outcome instanceof Error)) {
      this.#showing = query;
      complain();
      for (const listener of this.onView) listener(outcome, current);
    } else if (current) {
      const back = this.#showing;
      complain(outcome, button(back === undefined ? "Reset all" : "Undo", () => this.load(back ?? "")));
      for (const listener of this.onRefusal) listener();
    }
    part("lesson").classList.toggle("refused", current && outcome instanceof Error);
    part("stage").ariaBusy = String(turn !== this.#latest);
  }
}
