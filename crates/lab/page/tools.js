// The bar that says what a click on a figure does.

import { button, make, part, press } from "./dom.js";

/** @import { Panel } from "./api.js" */

const HINTS = {
  Add: "Click the figure to add a point.",
  Relabel: "Click a point to give it the next class.",
  Remove: "Click a point to remove it.",
};

export class Tools {
  tool = "Move";
  classes = make("select", { "aria-label": "The class of added points" });
  #hint = make("span", { className: "hint" });
  /** @type {Record<string, string>} */
  #hints = { Move: "", ...HINTS };
  #buttons = Object.keys(this.#hints).map((tool) => button(tool, () => this.#choose(tool)));
  #group = make("div", { className: "tabs" }, ...this.#buttons);
  #showing = "";

  constructor() {
    const keys = make("span", { className: "keys", id: "keys" }, "Arrows move, Enter acts or lets go, N finds the next point.");
    part("tools").append(this.#group, this.classes, this.#hint, keys);
  }

  /** Offers the tools that these figures allow. @param {Panel[]} panels */
  show(panels) {
    const layers = panels.flatMap((panel) => panel.handles);
    const kinds = new Set(layers.map((layer) => layer.kind));
    const things = layers.map(({ kind, label }) => (label && kind !== "edit" ? `${kind === "drag" ? "the" : "any"} ${label}` : "any point"));
    this.#hints.Move = `Drag ${[...new Set(things)].reverse().join(" or ")}.`;
    const names = panels.find((panel) => panel.handles.some((layer) => layer.kind === "edit"))?.classes ?? [];
    const showing = JSON.stringify([[...kinds], things, names]);
    if (showing === this.#showing) return;
    this.#showing = showing;
    part("tools").hidden = kinds.size === 0;
    this.#group.hidden = !kinds.has("edit") && !kinds.has("place");
    this.#buttons[2].hidden = !kinds.has("edit");
    this.classes.replaceChildren(...names.map((name) => new Option(name)));
    this.#choose(this.#group.hidden ? "Move" : this.tool);
  }

  /** @param {string} tool */
  #choose(tool) {
    this.tool = part("figures").dataset.tool = tool;
    for (const each of this.#buttons) press(each, each.textContent === tool);
    this.classes.hidden = tool !== "Add" || this.classes.length === 0;
    this.#hint.textContent = this.#hints[tool];
  }
}
