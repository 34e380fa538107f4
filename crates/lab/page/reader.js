// The lesson's text and source.

import { fill, make, part, press } from "./dom.js";

/**
 * @import { Lesson } from "./api.js"
 * @import { Experiment } from "./experiment.js"
 */

const RUST =
  /(?<comment>\/\/.*)|(?<string>"(?:[^"\\]|\\[^])*")|\b(?<keyword>as|const|else|enum|fn|for|if|impl|in|let|loop|match|mod|move|mut|pub|return|static|struct|use|while)\b|\b(?<digits>\d[\d_]*(?:\.\d+)?(?:e-?\d+)?)/g;

/** Colours the Rust in an element. @param {Element} element */
function colour(element) {
  const code = element.textContent ?? "";
  let done = 0;
  element.replaceChildren();
  for (const { 0: token, index, groups = {} } of code.matchAll(RUST)) {
    const className = Object.keys(groups).find((kind) => groups[kind]);
    element.append(code.slice(done, index), make("span", { className }, token));
    done = index + token.length;
  }
  element.append(code.slice(done));
}

/** @param {Lesson} lesson @param {Experiment} experiment */
export function addReader(lesson, experiment) {
  fill(part("text"), lesson.text);
  for (const [path, code] of lesson.sources) {
    part("source").append(make("p", {}, path), make("pre", {}, make("code", { className: "language-rust" }, code)));
  }
  document.querySelectorAll("code.language-rust").forEach(colour);

  /** @param {string} chosen */
  const choose = (chosen) => {
    part("lesson").classList.toggle("source", chosen === "source");
    for (const tab of ["text", "source"]) {
      part(tab).hidden = tab !== chosen;
      press(part(`show-${tab}`), tab === chosen);
    }
  };
  part("show-text").onclick = () => choose("text");
  part("show-source").onclick = () => choose("source");

  // An experiment that the text suggests runs in place, so the reader keeps their line.
  for (const link of part("text").querySelectorAll("a")) {
    if (link.origin !== location.origin || link.pathname !== location.pathname && link.pathname !== `/${lesson.name}`) continue;
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (link.hash === "#source") return choose("source");
      experiment.load(link.search);
      part("stage").scrollIntoView({ block: "nearest" });
    };
  }

  /** @param {boolean} shown */
  const reveal = (shown) => {
    part("reader").hidden = !shown;
    part("lesson").classList.toggle("textless", !shown);
    press(part("toggle-reader"), shown);
    localStorage.setItem("text", shown ? "shown" : "hidden");
  };
  reveal(localStorage.getItem("text") !== "hidden");
  part("toggle-reader").onclick = () => reveal(Boolean(part("reader").hidden));
}
