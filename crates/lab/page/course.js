// The front page: a card for each lesson, by level.

import { getView } from "./api.js";
import { fill, make, part } from "./dom.js";

/** @import { Course } from "./api.js" */

/** @param {Course} course */
export async function showCourse({ lessons }) {
  const pictures = lessons.map(() => make("div", { className: "thumbnail", "aria-hidden": "true" }));
  const cards = lessons.map(({ name, summary }, i) =>
    make("a", { href: `/${name}`, className: "card" }, pictures[i], make("b", {}, name), make("span", {}, summary)),
  );
  for (const level of new Set(lessons.map((lesson) => lesson.level))) {
    const own = cards.filter((_, i) => lessons[i].level === level);
    part("course").append(make("h2", {}, level), make("div", { className: "cards" }, ...own));
  }
  part("course").hidden = false;

  // One at a time, so that the lesson which the user picks does not queue behind all of them.
  for (const [i, { name }] of lessons.entries()) {
    const view = await getView(name, "").catch(() => undefined);
    if (!view?.figures.length) continue;
    const [{ svg, frame }] = view.figures;
    fill(pictures[i], svg);
    const picture = /** @type {SVGSVGElement} */ (pictures[i].firstElementChild);
    picture.setAttribute("viewBox", `${frame.left + 2} ${frame.top + 2} ${frame.width - 4} ${frame.height - 4}`);
    picture.setAttribute("preserveAspectRatio", "xMidYMid slice");
  }
}
