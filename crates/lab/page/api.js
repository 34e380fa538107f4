// What the server says, and how to ask it.

/**
 * @typedef {[number, number]} Point
 * @typedef {{name: string, level: string, summary: string, takes: string}} Entry
 * @typedef {{lessons: Entry[], limit: {bytes: number, message: string}, reading: Control[]}} Course
 * @typedef {{name: string, controls: Control[], text: string, sources: [path: string, code: string][]}} Lesson
 * @typedef {{id: string, name: string, rows: number, columns: string[]}} Upload
 *
 * @typedef {object} Control A declared setting. Its kind says which of the later fields it has.
 * @property {string} name
 * @property {string} default
 * @property {string} [on_table]
 * @property {string} help
 * @property {string} kind
 * @property {number} min
 * @property {number} max
 * @property {number} most
 * @property {boolean} log
 * @property {boolean} zero
 * @property {string[]} options
 *
 * @typedef {{ends: Point, log: boolean}} Scale
 * @typedef {{left: number, top: number, width: number, height: number, x: Scale, y: Scale}} Frame
 * @typedef {{kind: "drag" | "place" | "edit", setting: string, label: string | null, at: Point[], classes: number[], values: Point[]}} Handles
 * @typedef {{id: string, svg: string, digest: string, small: boolean, frame: Frame, classes: string[], handles: Handles[]}} Panel
 *
 * @typedef {object} View One run of a lesson.
 * @property {string} command
 * @property {{at: number, last: number} | null} step
 * @property {string[]} used The settings that made a difference.
 * @property {string} readout
 * @property {string} warnings
 * @property {string} claims
 * @property {{html: string, figures: Panel[]}[]} body
 * @property {Panel[]} figures
 */

/** A reply, or else an error in the server's own words. @param {string} path @param {RequestInit} [options] */
async function ask(path, options) {
  const reply = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("The lab is not answering. Start it again with: cargo run -p lab");
  });
  if (!reply.ok) throw new Error((await reply.text()) || reply.statusText);
  return reply;
}

/** @param {string} path @param {RequestInit} [options] */
const json = async (path, options) => (await ask(path, options)).json();

/** @type {() => Promise<Course>} */
export const getCourse = () => json("course");

/** @type {(name: string) => Promise<Lesson>} */
export const getLesson = (name) => json(`lessons/${name}`);

/** The pictures of the last view, by digest. The server does not send these again. @type {Map<string, string>} */
let pictures = new Map();

/** @param {string} name @param {string} query */
export async function getView(name, query) {
  const held = pictures;
  /** @type {View} */
  const view = await json(`lessons/${name}/view?${query}`, { headers: { "pictures-held": [...held.keys()].join() } });
  const panels = [view, ...view.body].flatMap(({ figures }) => figures);
  pictures = new Map(panels.map((panel) => [panel.digest, (panel.svg ??= held.get(panel.digest) ?? "")]));
  return view;
}

/** @type {(id: string) => Promise<Upload>} */
export const getUpload = (id) => json(`uploads/${encodeURIComponent(id)}`);

/** @type {(file: File, reading: Record<string, string>) => Promise<Upload>} */
export const postUpload = (file, reading) =>
  json(`uploads?${new URLSearchParams({ name: file.name, ...reading })}`, { method: "POST", body: file });

/** Saves a figure or the report. @param {string} name @param {string} file @param {string} query */
export async function save(name, file, query) {
  const reply = await ask(`lessons/${name}/files/${encodeURIComponent(file)}?${query}`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await reply.blob());
  link.download = `${name}-${file}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
