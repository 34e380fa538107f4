// Handling a figure's points by pointer or keyboard. Each gesture only rewrites a setting.

import { complain, make, part } from "./dom.js";

/**
 * @import { Handles, Panel, Point, Scale } from "./api.js"
 * @import { Experiment } from "./experiment.js"
 * @import { Tools } from "./tools.js"
 * @typedef {{layer: Handles, index: number}} Grip One point of a layer.
 */

/** How near a point the pointer must be, in the picture's units. */
const REACH = 14;

/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The value that lies a share of the way along an axis, to no more digits than a hand can mean.
 * @param {Scale} scale @param {number} share */
function valueAt({ ends: [low, high], log }, share) {
  const value = low + share * (high - low);
  if (log) return Number((10 ** value).toPrecision(3));
  const decimals = Math.ceil(Math.log10(500 / (high - low)));
  return Number(value.toFixed(Math.max(0, Math.min(decimals, 100))));
}

/** The surface over one figure's frame. */
export class Hand {
  #cursor = make("div", { className: "cursor" });
  surface = make("div", { className: "surface", tabIndex: 0, role: "application", "aria-describedby": "keys" }, this.#cursor);
  /** @type {Panel | undefined} */
  #panel;
  /** @type {Grip | undefined} */
  #held;
  /** The cursor's place in the picture. @type {Point} */
  #at = [0, 0];
  #experiment;
  #tools;
  #picture;

  /** @param {Experiment} experiment @param {Tools} tools @param {HTMLElement} picture */
  constructor(experiment, tools, picture) {
    this.#experiment = experiment;
    this.#tools = tools;
    this.#picture = picture;
    const { surface } = this;
    /** Where the pointer went down, until it has moved far enough for a drag. @type {Point | undefined} */
    let pressed;
    surface.onpointerdown = (event) => {
      if (event.button !== 0) return;
      surface.setPointerCapture(event.pointerId);
      this.#held = undefined;
      this.#follow(event);
      pressed = this.#at;
      this.#act();
    };
    surface.onpointermove = (event) => {
      this.#follow(event);
      if (pressed && Math.hypot(this.#at[0] - pressed[0], this.#at[1] - pressed[1]) > 2) pressed = undefined;
      if (!surface.hasPointerCapture(event.pointerId)) surface.classList.toggle("near", Boolean(this.#nearest()));
      else if (!pressed) this.#carry();
    };
    surface.onlostpointercapture = () => this.#hold(undefined);
    surface.onblur = () => {
      part("tools").classList.remove("keyed");
      this.#hold(undefined);
    };
    surface.onfocus = () => {
      if (!surface.matches(":focus-visible")) return;
      part("tools").classList.add("keyed");
      // From the keyboard the first thing that can be dragged, such as the query, is in hand at once.
      this.#visit(tools.tool === "Move" ? this.#grips()[0] : undefined, true);
    };
    surface.onkeydown = (event) => this.#key(event);
  }

  /** @param {Panel} panel @param {boolean} current Whether it shows every change made so far. */
  show(panel, current) {
    // An older picture's points may be numbered otherwise, so the ones changed by hand are kept.
    if (current || !this.#panel) this.#panel = panel;
    const layer = this.#panel.handles.find(({ setting }) => setting === this.#held?.layer.setting);
    this.#hold(layer && this.#held && { layer, index: this.#held.index });
    this.surface.hidden = panel.handles.length === 0;
    if (this.surface.hidden) return;
    this.surface.ariaLabel = `The points of the figure: ${panel.handles.map(({ setting }) => setting).join(", ")}`;
    const box = /** @type {SVGSVGElement} */ (this.#picture.firstElementChild).viewBox.baseVal;
    const { left, top, width, height } = panel.frame;
    const [x, y] = [box.width, box.height].map((side) => (/** @type {number} */ length) => `${(100 * length) / side}%`);
    Object.assign(this.surface.style, { left: x(left), top: y(top), width: x(width), height: y(height) });
  }

  get #frame() {
    return /** @type {Panel} */ (this.#panel).frame;
  }

  /** @param {PointerEvent} event */
  #follow({ clientX, clientY }) {
    const [box, frame] = [this.surface.getBoundingClientRect(), this.#frame];
    this.#moveTo([
      frame.left + ((clientX - box.left) / box.width) * frame.width,
      frame.top + ((clientY - box.top) / box.height) * frame.height,
    ]);
  }

  /** @param {Point} place */
  #moveTo([x, y]) {
    const { left, top, width, height } = this.#frame;
    this.#at = [Math.max(left, Math.min(x, left + width)), Math.max(top, Math.min(y, top + height))];
    this.#cursor.style.left = `${(100 * (this.#at[0] - left)) / width}%`;
    this.#cursor.style.top = `${(100 * (this.#at[1] - top)) / height}%`;
  }

  /** @param {Grip | undefined} grip */
  #hold(grip) {
    this.#held = grip;
    this.surface.classList.toggle("holding", Boolean(grip));
  }

  /** Puts the cursor on a point, or with none in the middle. @param {Grip | undefined} grip @param {boolean} take */
  #visit(grip, take) {
    const { left, top, width, height } = this.#frame;
    this.#moveTo(grip?.layer.at[grip.index] ?? [left + width / 2, top + height / 2]);
    this.#hold(take && grip?.layer.kind === "drag" ? grip : undefined);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) {
      const stride = event.shiftKey ? 25 : 5;
      this.#moveTo([this.#at[0] + stride * arrow[0], this.#at[1] + stride * arrow[1]]);
      this.#carry();
    } else if (event.key === "Enter" || event.key === " ") {
      if (this.#held) this.#hold(undefined);
      else this.#act();
    } else if (event.key.toLowerCase() === "n") {
      const [grips, here] = [this.#grips(), this.#nearest()];
      const now = grips.findIndex(({ layer, index }) => layer === here?.layer && index === here.index);
      this.#visit(grips[(now + 1) % grips.length], false);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** The layers that the chosen tool can change, with the training points last. */
  #layers() {
    const { tool } = this.#tools;
    const kinds = { Move: ["drag", "place", "edit"], Relabel: ["edit"] }[tool] ?? ["place", "edit"];
    return kinds.flatMap((kind) => this.#panel?.handles.filter((layer) => layer.kind === kind) ?? []);
  }

  #grips() {
    return this.#layers().flatMap((layer) => layer.at.map((_, index) => ({ layer, index })));
  }

  /** The point under the cursor, from the first layer that has one. @returns {Grip | undefined} */
  #nearest() {
    for (const layer of this.#layers()) {
      const gaps = layer.at.map(([x, y]) => Math.hypot(x - this.#at[0], y - this.#at[1]));
      const index = gaps.reduce((best, gap, i) => (gap < gaps[best] ? i : best), 0);
      if (gaps[index] <= (layer.kind === "edit" ? 0.7 : 1) * REACH) return { layer, index };
    }
    return undefined;
  }

  /** The cursor's place in the data's units. @returns {Point} */
  #value() {
    const { left, top, width, height, x, y } = this.#frame;
    return [valueAt(x, (this.#at[0] - left) / width), valueAt(y, 1 - (this.#at[1] - top) / height)];
  }

  /** Does what the chosen tool does, at the cursor. */
  #act() {
    const [grip, [first], { tool, classes }] = [this.#nearest(), this.#layers(), this.#tools];
    if (tool === "Move") {
      // A click on bare ground fetches the query or the ball.
      const lone = first?.kind === "drag" && first.at.length === 1;
      this.#hold(grip ?? (lone ? { layer: first, index: 0 } : undefined));
      if (!grip) this.#carry();
    } else if (tool === "Add" && first) {
      if (first.kind === "place" && first.at.length >= (this.#experiment.control(first.setting)?.most ?? Infinity)) {
        return complain(`There can be no more than ${first.at.length} ${first.setting}: remove one first.`);
      }
      first.at.push(this.#at);
      first.classes.push(classes.selectedIndex);
      first.values.push(this.#value());
      this.#write(first, `add:${this.#value()},${classes.selectedIndex}`);
    } else if (tool === "Relabel" && grip) {
      const { layer, index } = grip;
      layer.classes[index] = (layer.classes[index] + 1) % classes.length;
      this.#write(layer, `label:${index},${layer.classes[index]}`);
    } else if (tool === "Remove" && grip) {
      const { layer, index } = grip;
      for (const list of [layer.at, layer.classes, layer.values]) list.splice(index, 1);
      this.#write(layer, `remove:${index}`);
    }
  }

  /** Brings the held point to the cursor. */
  #carry() {
    if (!this.#held) return;
    const { layer, index } = this.#held;
    [layer.at[index], layer.values[index]] = [this.#at, this.#value()];
    this.#write(layer, `move:${index},${this.#value()}`);
  }

  /** Writes a layer's setting: all its points, or one more edit. @param {Handles} layer @param {string} edit */
  #write({ kind, setting, values }, edit) {
    let items = values.map(String);
    if (kind === "edit") {
      items = this.#experiment.get(setting).split(";").filter(Boolean);
      // A whole drag is one edit.
      if (edit.startsWith("move:") && items.at(-1)?.split(",")[0] === edit.split(",")[0]) items.pop();
      items.push(edit);
    }
    this.#experiment.set({ [setting]: items.join(";") || null });
  }
}
