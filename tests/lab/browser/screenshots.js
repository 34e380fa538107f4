// Takes pictures of pages, wide and narrow, light and dark:
//   node tests/lab/browser/screenshots.js FOLDER [/Boundary?k=9 ...]
// With no pages named it takes the front page and every lesson.

import { start } from "./lab.js";

const [folder, ...asked] = process.argv.slice(2);
const lab = await start();
/** @type {{lessons: {name: string}[]}} */
const { lessons } = await (await fetch(`${lab.address}api/course`)).json();

for (const path of asked.length ? asked : ["/", ...lessons.map(({ name }) => `/${name}`)]) {
  const page = await lab.open(path);
  await page.waitForLoadState("networkidle");
  for (const [size, width] of Object.entries({ wide: 1440, narrow: 390 })) {
    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      await page.setViewportSize({ width, height: size === "wide" ? 900 : 1500 });
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${folder}/${path.match(/\w+/) ?? "course"}-${size}-${colorScheme}.png` });
    }
  }
  await page.close();
}
await lab.stop();
for (const fault of lab.faults) console.error(fault);
