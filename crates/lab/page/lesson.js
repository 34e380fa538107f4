// A lesson's page: its settings, and everything that follows them.

import { addControls } from "./controls.js";
import { complain, fill, make, part } from "./dom.js";
import { Experiment } from "./experiment.js";
import { addFigures } from "./figures.js";
import { addPlayer } from "./player.js";
import { addReader } from "./reader.js";
import { addUpload } from "./upload.js";

/** @import { Course, Lesson } from "./api.js" */

/** @param {Course} course @param {Lesson} lesson */
export function showLesson(course, lesson) {
  const entry = course.lessons.find(({ name }) => name === lesson.name);
  const experiment = new Experiment(lesson);
  document.title = `${lesson.name} · Nearest`;
  part("name").textContent = lesson.name;
  part("summary").textContent = entry?.summary ?? "";

  addLinks(course, experiment);
  addControls(experiment);
  if (entry?.takes === "table") addUpload(course, experiment);
  addPlayer(experiment);
  addFigures(experiment);
  addReader(lesson, experiment);

  experiment.onView.push((view) => {
    for (const piece of /** @type {const} */ (["readout", "warnings", "claims"])) fill(part(piece), view[piece]);
    part("command").textContent = view.command;
  });
  part("skip").onclick = () => part("dials").focus();
  part("reset").onclick = () => experiment.load("");
  part("save-report").onclick = () => experiment.save("report.html");
  part("copy").onclick = () =>
    navigator.clipboard.writeText(part("command").textContent ?? "").then(() => {
      part("copy").textContent = "Copied";
      setTimeout(() => (part("copy").textContent = "Copy"), 1500);
    }, complain);

  part("lesson").hidden = part("skip").hidden = false;
  experiment.start();
}

/** A link to every lesson. The user's table goes along to those that take one.
 * @param {Course} course @param {Experiment} experiment */
function addLinks({ lessons }, experiment) {
  const links = lessons.map(({ name, summary }) => make("a", { title: summary }, name));
  part("lessons").append(...links);
  const here = links[lessons.findIndex(({ name }) => name === experiment.lesson.name)];
  here.ariaCurrent = "page";
  requestAnimationFrame(() => (part("lessons").scrollLeft = here.offsetLeft - part("lessons").clientWidth / 3));
  experiment.onChange.push(() => {
    const upload = experiment.get("upload");
    lessons.forEach(({ name, takes }, i) => {
      const address = upload && takes === "table" ? `/${name}?${new URLSearchParams({ upload })}` : `/${name}`;
      if (links[i].getAttribute("href") !== address) links[i].href = address;
    });
  });
}
