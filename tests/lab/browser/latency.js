// Measures the time from moving a slider to the frame that shows the new Boundary map:
//   cargo build -p lab && node tests/lab/browser/latency.js [SLIDER ...]
// No value is used twice, so no result comes whole from the cache.

import { start } from "./lab.js";

/**
 * Moves a slider through some values, and gives the milliseconds that each took. It runs in the page.
 * @param {{name: string, values: number[]}} moves
 */
async function time({ name, values }) {
  const slider = /** @type {HTMLInputElement} */ (document.querySelector(`[data-setting="${name}"] [type=range]`));
  const stage = /** @type {HTMLElement} */ (document.getElementById("stage"));
  const times = [];
  for (const value of values) {
    await new Promise((rested) => setTimeout(rested, 200));
    const began = performance.now();
    slider.valueAsNumber = value;
    slider.dispatchEvent(new Event("input"));
    await new Promise((shown) => new MutationObserver(shown).observe(stage, { attributeFilter: ["aria-busy"] }));
    // A task queued from a frame's callback runs once that frame has been laid out and painted.
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    times.push(performance.now() - began);
    if (document.querySelector(".refused")) throw new Error(`${name} = ${value} was refused`);
  }
  return times.sort((a, b) => a - b);
}

const steps = Array.from({ length: 15 }, (_, i) => i);
const sliders = {
  k: steps.map((i) => 2 + 6 * i),
  overlap: steps.map((i) => 0.03 + 0.06 * i),
  noise: steps.map((i) => 0.01 + 0.02 * i),
};
const asked = process.argv.slice(2);
const lab = await start();
console.log("| Points | Slider | Median | Slowest of 15 |\n|---|---|---|---|");
for (const [points, query] of [["default", ""], ["10,000", "?size=10000"]]) {
  for (const [name, values] of Object.entries(sliders).filter(([name]) => !asked.length || asked.includes(name))) {
    const page = await lab.open(`/Boundary${query}`);
    const times = await page.evaluate(time, { name, values });
    console.log(`| ${points} | ${name} | ${times[7].toFixed(0)} ms | ${times[14].toFixed(0)} ms |`);
    await page.close();
  }
}
await lab.stop();
