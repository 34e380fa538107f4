// The figures and the words between them, as the server drew and wrote them.

import { arrange, button, fill, make, part } from "./dom.js";
import { Hand } from "./hand.js";
import { Tools } from "./tools.js";

/**
 * @import { Panel } from "./api.js"
 * @import { Experiment } from "./experiment.js"
 */

/** @param {Experiment} experiment */
export function addFigures(experiment) {
  const tools = new Tools();
  /** A figure keeps its element from run to run, so that a drag outlives the picture it began on. @param {string} id */
  const build = (id) => {
    const picture = make("div", { className: "picture" });
    const saves = ["svg", "png"].map((ending) => {
      const save = button(ending.toUpperCase(), () => experiment.save(`${id}.${ending}`));
      save.ariaLabel = save.title = `Save the figure "${id}" as ${ending.toUpperCase()}`;
      return save;
    });
    const hand = new Hand(experiment, tools, picture);
    const element = make("figure", { "data-figure": id }, picture, hand.surface, make("div", { className: "saves" }, ...saves));
    return { element, picture, hand };
  };
  /** @type {Map<string, ReturnType<typeof build>>} */
  const built = new Map();

  /** @param {Panel} panel @param {boolean} current */
  const show = (panel, current) => {
    const figure = built.get(panel.id) ?? build(panel.id);
    built.set(panel.id, figure);
    fill(figure.picture, panel.svg);
    figure.hand.show(panel, current);
    return figure.element;
  };
  /** @type {HTMLElement[][]} */
  const passages = [];

  experiment.onView.push((view, current) => {
    arrange(part("figures"), view.figures.map((panel) => show(panel, current)));
    part("figures").classList.toggle("led", view.figures.some(({ small }) => !small));
    part("figures").dataset.count = String(view.figures.length);
    const body = view.body.flatMap(({ html, figures }, i) => {
      const [words, row] = (passages[i] ??= [make("div", {}), make("div", { className: "gallery" })]);
      fill(words, html);
      arrange(row, figures.map((panel) => show(panel, current)));
      return [words, row];
    });
    arrange(part("body"), body);
    tools.show(view.figures);
  });
}
