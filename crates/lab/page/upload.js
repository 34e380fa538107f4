// The user's own table: dropped on the page or picked, and read by the server.

import { getUpload, postUpload } from "./api.js";
import { TIED_TO_DATA } from "./controls.js";
import { button, complain, make, part } from "./dom.js";

/**
 * @import { Course, Upload } from "./api.js"
 * @import { Experiment } from "./experiment.js"
 */

let latest = 0;

/** Sends a file, and uses it unless another has been sent since.
 * @param {Course} course @param {File | undefined} file @param {(upload: Upload) => void} use
 * @param {Record<string, string>} reading What the user has settled about how to read it. */
export async function send({ limit }, file, use, reading = {}) {
  if (!file) return;
  const turn = ++latest;
  try {
    if (file.size > limit.bytes) throw new Error(`${file.name}: ${limit.message}`);
    const upload = await postUpload(file, reading);
    if (turn === latest) use(upload);
  } catch (problem) {
    if (turn === latest) complain(problem, button("Close", () => complain()));
  }
}

/** Takes a file dropped anywhere on the page. @param {(file: File | undefined) => void} take */
export function acceptDrops(take) {
  const { body } = document;
  window.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    body.classList.add("dropping");
  };
  window.ondragleave = () => body.classList.remove("dropping");
  window.ondrop = (event) => {
    body.classList.remove("dropping");
    if (event.dataTransfer?.files.length) event.preventDefault();
    take(event.dataTransfer?.files[0]);
  };
}

/** The flags that a reader's message may ask for, as a form.
 * @param {Course} course @param {(reading: Record<string, string>) => void} onchange */
function readingForm({ reading }, onchange) {
  const fields = reading.map(({ name, help, options }) =>
    options
      ? make("select", { name, title: help }, new Option("automatic", ""), ...options.map((it) => new Option(it)))
      : make("input", { name, title: help, type: "text", placeholder: "automatic", autocomplete: "off" }),
  );
  const form = make("form", {}, ...fields.map((field) => make("label", {}, `--${field.name}`, field)));
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = () => onchange(Object.fromEntries(fields.filter((it) => it.value).map((it) => [it.name, it.value])));
  return form;
}

/** The panel for choosing a file and its columns. @param {Course} course @param {Experiment} experiment */
export function addUpload(course, experiment) {
  const panel = part("upload");
  /** The table whose columns are on offer. @type {Upload | undefined} */
  let known;
  const fresh = experiment.clearing("column", ...TIED_TO_DATA);
  /** @param {Upload} upload */
  const use = ({ id }) => {
    // A link whose file the lab no longer holds keeps its settings when the file comes back.
    const lost = experiment.get("upload") && !known;
    if (id === experiment.get("upload")) experiment.start();
    else experiment.set({ ...(!lost && fresh), upload: id });
  };
  /** The file that was last chosen, which can be read again in another way. @type {File | undefined} */
  let chosen;
  const form = readingForm(course, (reading) => send(course, chosen, use, reading));
  const how = make("details", { hidden: true }, make("summary", {}, "How to read it"), form);
  /** @param {File | undefined} file */
  const take = async (file) => {
    if (!file) return;
    [chosen, how.hidden, how.open] = [file, false, false];
    form.reset();
    await send(course, file, use);
    how.open = course.reading.some(({ name }) => part("problem-text").textContent?.includes(`--${name}`));
  };
  acceptDrops(take);

  const input = make("input", { type: "file" });
  input.onchange = () => take(input.files?.[0]).finally(() => (input.value = ""));
  const [name, detail] = [make("b", {}), make("small", {})];
  const drop = button("Remove file", () => {
    how.hidden = true;
    experiment.set({ ...fresh, upload: null });
  });
  panel.prepend(make("label", { className: "file" }, input, name, detail), how);
  panel.append(drop);
  panel.hidden = false;

  /** @param {Upload | undefined} upload */
  const show = (upload) => {
    known = upload;
    panel.classList.toggle("loaded", Boolean(upload));
    name.textContent = upload?.name ?? "Your own data";
    detail.textContent = upload
      ? `${upload.rows.toLocaleString("en")} rows, ${upload.columns.length.toLocaleString("en")} columns`
      : `Drop a CSV, ARFF or .xlsx file of up to ${course.limit.bytes / 1e6} MB`;
    for (const select of /** @type {NodeListOf<HTMLSelectElement>} */ (panel.querySelectorAll(".control select"))) {
      select.replaceChildren(new Option("automatic", ""));
      for (const column of upload?.columns ?? []) select.append(new Option(column, column));
      select.value = experiment.get(select.name);
    }
  };
  show(undefined);
  experiment.onChange.push(async () => {
    const id = experiment.get("upload");
    drop.hidden = !id;
    if (id === (known?.id ?? "")) return;
    const upload = id ? await getUpload(id).catch(() => undefined) : undefined;
    if (id === experiment.get("upload")) show(upload);
  });
}
