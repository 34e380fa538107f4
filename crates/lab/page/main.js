// Shows the course or one lesson, as the address asks.

import { getCourse, getLesson } from "./api.js";
import { showCourse } from "./course.js";
import { complain, part } from "./dom.js";
import { showLesson } from "./lesson.js";
import { acceptDrops, send } from "./upload.js";

const { style } = document.documentElement;
style.colorScheme = localStorage.getItem("theme") ?? "";
part("theme").onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (style.colorScheme || system) === "dark" ? "light" : "dark";
  // Choosing what the system has goes back to following the system.
  style.colorScheme = other === system ? "" : other;
  localStorage.setItem("theme", style.colorScheme);
};

try {
  const name = location.pathname.split("/")[1];
  const [course, lesson] = await Promise.all([getCourse(), name && getLesson(name).catch(complain)]);
  // Where there is no use for a dropped table, it opens in the lesson that draws its map.
  acceptDrops((file) => send(course, file, ({ id }) => location.assign(`/Boundary?upload=${id}`)));
  if (lesson) showLesson(course, lesson);
  else await showCourse(course);
} catch (problem) {
  complain(problem);
}
