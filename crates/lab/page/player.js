// Play, pause, step and step back. The step is a setting like any other, so a link holds it too.

import { make, part } from "./dom.js";

/** @import { Experiment } from "./experiment.js" */

/** @type {Record<string, string>} */
const ICONS = {
  "Go to the start": "M2 3h2v10H2zm7 0v10L4 8zm5 0v10L9 8z",
  "Step back": "M3 3h2v10H3zm10 0v10L5 8z",
  Play: "M4.5 2v12l10-6z",
  Pause: "M3.5 2.5h3v11h-3zm6 0h3v11h-3z",
  Step: "M11 3h2v10h-2zM3 3v10l8-5z",
  "Go to the end": "M12 3h2v10h-2zM7 3v10l5-5zM2 3v10l5-5z",
};

/** @param {HTMLElement} element @param {string} label */
function dress(element, label) {
  if (element.title === label) return;
  element.ariaLabel = element.title = label;
  element.innerHTML = `<svg viewBox="0 0 16 16"><path d="${ICONS[label]}"/></svg>`;
}

/** @param {Experiment} experiment */
export function addPlayer(experiment) {
  const control = experiment.lesson.controls.find(({ kind }) => kind === "step");
  if (!control) return;
  const { name } = control;
  let [last, playing, timer, movedAt] = [0, false, 0, 0];

  const at = () => (/^\d+$/.test(experiment.get(name)) ? Math.min(Number(experiment.get(name)), last) : last);
  /** @param {number} step */
  const go = (step) => {
    movedAt = performance.now();
    experiment.set({ [name]: String(Math.max(0, Math.min(step, last))) });
  };
  /** @param {boolean} now */
  const setPlaying = (now) => {
    playing = now;
    clearTimeout(timer);
    dress(play, playing ? "Pause" : "Play");
  };
  /** A long run gathers speed, since most of what happens in one happens early. */
  const advance = () => go(at() + (last > 300 ? Math.ceil((at() + 1) / 30) : 1));

  /** @param {string} label @param {() => void} act */
  const key = (label, act) => {
    const element = make("button", { type: "button", className: "icon" });
    element.onclick = () => {
      setPlaying(label === "Play" && !playing && last > 0);
      act();
    };
    dress(element, label);
    return element;
  };
  const play = key("Play", () => playing && (at() < last ? advance() : go(0)));
  play.classList.add("primary");
  const range = make("input", { type: "range", min: "0", "aria-label": name, title: control.help });
  range.oninput = () => {
    setPlaying(false);
    go(range.valueAsNumber);
  };
  const count = make("span", { id: "step-count" });
  part("player").append(
    key("Go to the start", () => go(0)),
    key("Step back", () => go(at() - 1)),
    play,
    key("Step", () => go(at() + 1)),
    key("Go to the end", () => experiment.set({ [name]: "last" })),
    range,
    count,
  );

  experiment.onRefusal.push(() => setPlaying(false));
  experiment.onView.push(({ step }, current) => {
    part("player").hidden = !step;
    last = step?.last ?? 0;
    range.max = String(last);
    range.value = String(at());
    range.style.setProperty("--filled", String(at() / Math.max(last, 1)));
    count.textContent = `${name} ${step?.at} of ${last}`;
    if (!playing || !current) return;
    // The next step is asked for only once this one is on show, so playing never outruns the lesson.
    setPlaying(at() < last);
    const pace = Math.max(45, Math.min(9000 / last, 600));
    if (playing) timer = window.setTimeout(advance, movedAt + pace - performance.now());
  });
}
