// A control for each setting that a lesson declares. The lesson checks every value, not this file.

import { button, make, part } from "./dom.js";

/**
 * @import { Control } from "./api.js"
 * @import { Experiment } from "./experiment.js"
 * @typedef {{beside: HTMLElement, below?: HTMLElement, show: (value: string) => void}} Widget
 * @typedef {(value: string | null) => void} Setter
 */

/** Settings whose values mean nothing once the data is another. */
export const TIED_TO_DATA = ["edits", "placed", "point", "step"];

/** @param {Experiment} experiment */
export function addControls(experiment) {
  for (const control of experiment.lesson.controls.filter(({ kind }) => kind !== "step")) {
    const { name, kind } = control;
    const newData = name === "data" || kind === "column";
    // Choosing one of the lesson's own data sets puts the user's file away.
    const others = { ...(newData && experiment.clearing(...TIED_TO_DATA)), ...(name === "data" && { ...experiment.clearing("column"), upload: null }) };
    /** @type {Setter} */
    const set = (value) => experiment.set({ ...others, [name]: value });
    const { beside, below, show } = widgetFor(control)(control, set);
    Object.assign(beside, { id: `setting-${name}`, name });
    beside.setAttribute("aria-describedby", `help-${name}`);

    const label = make("label", { htmlFor: beside.id }, name.replaceAll("-", " "));
    const help = make("small", { id: `help-${name}` }, control.help);
    const row = make("div", { className: "control", "data-setting": name }, label, beside, below ?? "", help);
    part(name === "seed" ? "seed" : kind === "column" ? "upload" : "controls").append(row);
    experiment.onChange.push(() => show(experiment.get(name)));
    experiment.onView.push((view) => row.classList.toggle("unused", !view.used.includes(name)));
  }
}

/** @param {Control} control @returns {(control: Control, set: Setter) => Widget} */
function widgetFor({ name, kind }) {
  if (name === "seed") return seed;
  return { whole: slider, number: slider, choice: menu, column: menu, switch: tick }[kind] ?? words;
}

/** A box that is not rewritten under the user's fingers. @param {string} type @param {Setter} set */
function box(type, set) {
  const input = make("input", { type, autocomplete: "off", spellcheck: false });
  input.onchange = () => set(input.value || null);
  let shown = "";
  /** @param {string} value */
  const show = (value) => {
    if (value !== shown || document.activeElement !== input) input.value = shown = value;
  };
  return { beside: input, show };
}

/** @param {Control} control @param {Setter} set @returns {Widget} */
function words(control, set) {
  const widget = box("text", set);
  const lone = control.kind === "point" || (control.kind === "placed" && control.most === 1);
  const list = !lone && ["placed", "edits"].includes(control.kind);
  widget.beside.placeholder = lone ? "x,y" : list ? "none" : "";
  if (!list) return widget;
  const undo = button("Undo last", () => set(widget.beside.value.split(";").slice(0, -1).join(";") || null));
  const below = make("div", { className: "buttons" }, undo, button("Clear", () => set(null)));
  return {
    ...widget,
    below,
    show(value) {
      widget.show(value);
      below.hidden = !value;
    },
  };
}

/** @param {Control} _ @param {Setter} set @returns {Widget} */
function seed(_, set) {
  const widget = box("text", set);
  widget.beside.inputMode = "numeric";
  const next = () => String(Number.isSafeInteger(Number(widget.beside.value)) ? Number(widget.beside.value) + 1 : 1);
  return { ...widget, below: button("Reshuffle", () => set(next())) };
}

/** @param {Control} control @param {Setter} set @returns {Widget} */
function menu(control, set) {
  const select = make("select", {}, ...(control.options ?? []).map((option) => new Option(option)));
  select.onchange = () => set(select.value || null);
  /** @param {string} value */
  const show = (value) => {
    const values = [...select.options].map((option) => option.value);
    select.value = values.includes(value) ? value : (values.find((it) => it.toLowerCase() === value.toLowerCase()) ?? "");
  };
  return { beside: select, show };
}

/** @param {Control} _ @param {Setter} set @returns {Widget} */
function tick(_, set) {
  const input = make("input", { type: "checkbox" });
  input.onchange = () => set(input.checked ? "on" : "off");
  return { beside: input, show: (value) => (input.checked = /^(on|true)$/i.test(value)) };
}

/** A slider, and a box for an exact value. @param {Control} control @param {Setter} set @returns {Widget} */
function slider(control, set) {
  const { min, max, kind } = control;
  const stops = control.log || (kind === "whole" && min > 0 && max - min > 200) ? ratios(control) : undefined;
  const step = Math.max(kind === "whole" ? 1 : 0, 10 ** Math.floor(Math.log10((max - min) / 25)));
  const [from, to, by] = (stops ? [0, stops.length - 1, 1] : [min, max, step]).map(String);
  const range = make("input", { type: "range", min: from, max: to, step: by, "aria-label": control.name });
  range.oninput = () => set(stops ? String(stops[range.valueAsNumber]) : range.value);

  const exact = box("number", set);
  exact.beside.step = kind === "whole" ? "1" : "any";
  /** @param {string} value */
  const show = (value) => {
    exact.show(value);
    range.value = stops ? String(stops.findLastIndex((stop) => stop <= Number(value))) : value;
    range.ariaValueText = value;
    range.style.setProperty("--filled", String((range.valueAsNumber - Number(from)) / (Number(to) - Number(from))));
  };
  return { beside: exact.beside, below: range, show };
}

/** Round values that rise by about equal ratios across a range. @param {Control} control */
function ratios({ min, max, kind, zero, default: usual }) {
  const digits = max / min > 1e5 ? [1, 2, 3, 5] : [1, 1.2, 1.5, 1.8, 2, 2.5, 3, 4, 5, 6, 7, 8];
  const stops = [min, max, Number(usual), zero ? 0 : min];
  for (let power = Math.floor(Math.log10(min)); power < Math.log10(max); power++) {
    stops.push(...digits.map((digit) => Number(`${digit}e${power}`)).filter((stop) => stop > min && stop < max));
  }
  return [...new Set(kind === "whole" ? stops.map(Math.round) : stops)].sort((a, b) => a - b);
}
