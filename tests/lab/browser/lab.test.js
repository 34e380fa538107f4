// The lab as a user meets it. Its numbers are checked against the command that it shows.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, afterEach, test } from "node:test";
import { ROOT, run, settled, start } from "./lab.js";

/** @import { Page } from "playwright-core" */

const lab = await start();
const folder = mkdtempSync(`${tmpdir()}/lab-`);
afterEach(async () => {
  await lab.closePages();
  assert.deepEqual(lab.faults.splice(0), []);
});
after(async () => {
  await lab.stop();
  rmSync(folder, { recursive: true });
});

/** @param {Page} page @param {string} name */
const slider = (page, name) => page.getByRole("slider", { name, exact: true });
/** @param {Page} page @param {string} name */
const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
/** @param {Page} page */
const command = async (page) => (await settled(page), page.locator("#command").innerText());
/** @param {Page} page @param {number} [index] */
const picture = async (page, index = 0) => (await settled(page), page.locator("#figures .picture").nth(index).innerHTML());
/** A setting, as the shown command gives it. @param {Page} page @param {string} name */
const flag = async (page, name) => (await command(page)).match(`--${name} '?([^ ']+)`)?.[1] ?? "";

/** The screen position of a place in the first figure's frame, given as shares of it.
 * @param {Page} page @param {number} across @param {number} down @returns {Promise<[number, number]>} */
async function spot(page, across, down) {
  const box = await page.locator(".surface").first().boundingBox();
  assert.ok(box);
  return [box.x + across * box.width, box.y + down * box.height];
}

/** @param {Page} page @param {[number, number]} from @param {[number, number]} to */
async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 8 });
  await page.mouse.up();
}

/** The page's numbers and claims are those of its command. @param {Page} page @param {string} [cwd] */
async function agrees(page, cwd) {
  const report = run(await command(page), cwd);
  const readout = report.blocks.find((block) => block.readout)?.readout ?? [];
  assert.deepEqual(await page.locator("#readout :is(dt, dd)").allTextContents(), readout.flat());
  const claims = report.claims.map(({ text, holds }) => `${holds ? "holds" : "fails"} ${text}`);
  assert.deepEqual(await page.locator(".claims li").allTextContents(), claims);
}

test("the front page leads to every lesson, which fits a phone and agrees with its command", async () => {
  const front = await lab.open("/");
  await front.waitForSelector(".thumbnail svg");
  const paths = await front.locator(".cards a").evaluateAll((links) => links.map((link) => link.getAttribute("href")));
  await front.close();
  assert.ok(paths.length >= 13);
  for (const path of paths) {
    const page = await lab.open(`${path}?seed=3`, { viewport: { width: 360, height: 740 } });
    await agrees(page);
    assert.ok(await page.locator("figure svg").first().isVisible(), `${path} shows a figure`);
    assert.match(await page.locator("#text").innerText(), /Try it yourself/);
    await click(page, "Source");
    assert.match(await page.locator("#source").innerText(), /pub static LESSON/);
    if (path === "/Boundary") assert.match(await page.locator("#source").innerText(), /boundary\/redraw\.rs/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, `${path} fits`);
    await page.close();
  }
});

test("sliders move the map, the errors and the curve, and a link brings them back", async () => {
  const page = await lab.open("/Boundary?k=9&seed=3");
  for (const [name, value] of Object.entries({ k: "1", overlap: "0.45", noise: "0.2" })) {
    const before = [await picture(page, 0), await picture(page, 1)];
    await slider(page, name).fill(value);
    assert.notEqual(await picture(page, 0), before[0]);
    assert.notEqual(await picture(page, 1), before[1]);
    assert.equal(await flag(page, name), value);
    await agrees(page);
  }
  for (const [name, value] of Object.entries({ data: "spirals", metric: "manhattan", model: "logistic" })) {
    await page.getByLabel(name, { exact: true }).selectOption(value);
    assert.equal(await flag(page, name), value);
  }
  await click(page, "Reshuffle");
  assert.equal(await flag(page, "seed"), "4");
  await agrees(page);

  await page.waitForURL(/seed=4/);
  const again = await lab.open(page.url());
  assert.equal(await picture(again), await picture(page));
  assert.equal(await slider(again, "overlap").inputValue(), "0.45");
});

test("the query follows the pointer and the keyboard", async () => {
  const page = await lab.open("/Boundary?data=blobs");
  await drag(page, await spot(page, 0.5, 0.5), await spot(page, 0.75, 0.25));
  const [x, y] = (await flag(page, "query")).split(",").map(Number);
  assert.ok(x > 0.3 && Math.abs(x - y) < 0.02, `${x},${y} lies on the diagonal`);
  await agrees(page);

  await page.getByRole("button", { name: "Remove", exact: true }).focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowLeft");
  const [left, level] = (await flag(page, "query")).split(",").map(Number);
  assert.ok(left < x && Math.abs(level - y) < 0.02, `${left},${level} is to the left`);
});

test("training points can be added, moved, relabelled and removed", async () => {
  const page = await lab.open("/Boundary?k=1");
  const [here, there] = [await spot(page, 0.04, 0.04), await spot(page, 0.96, 0.04)];
  const original = await picture(page);
  await click(page, "Add");
  await page.getByLabel("The class of added points").selectOption({ index: 1 });
  await page.mouse.click(...here);
  assert.notEqual(await picture(page), original);
  await click(page, "Move");
  await drag(page, here, there);
  await click(page, "Relabel");
  await page.mouse.click(...there);
  assert.match(await flag(page, "edits"), /^add:-[\d.]+,[\d.]+,1;move:(\d+),[\d.]+,[\d.]+;label:\1,0$/);
  await agrees(page);
  await click(page, "Remove");
  await page.mouse.click(...there);
  assert.equal(await picture(page), original);
});

for (const name of ["KMeans", "Prototypes", "Descent", "Perceptron", "Network", "Dropout"]) {
  test(`${name} steps, steps back, plays and pauses`, async () => {
    const page = await lab.open(`/${name}`);
    const at = async () => (await settled(page), Number((await page.locator("#step-count").innerText()).split(" ")[1]));
    await click(page, "Go to the start");
    const first = await picture(page);
    await click(page, "Step");
    assert.equal(await at(), 1);
    assert.match(await page.locator("#readout").innerText(), /inertia|loss|error|mistake/i);
    await agrees(page);
    await click(page, "Step back");
    assert.equal(await picture(page), first);

    await click(page, "Play");
    await page.locator("#step-count", { hasText: /^\S+ ([2-9]|\d\d+) / }).waitFor();
    // A short run may have ended by now, and then there is nothing to pause.
    await page.evaluate(() => /** @type {HTMLElement | null} */ (document.querySelector("[title=Pause]"))?.click());
    const paused = await at();
    await page.waitForTimeout(700);
    assert.equal(await at(), paused);
  });
}

test("centres and the ball are placed by hand", async () => {
  const page = await lab.open("/KMeans");
  await click(page, "Add");
  await page.mouse.click(...(await spot(page, 0.1, 0.1)));
  assert.match(await flag(page, "centres"), /;/);
  await agrees(page);

  const descent = await lab.open("/Descent");
  const before = await picture(descent);
  await descent.mouse.click(...(await spot(descent, 0.8, 0.7)));
  assert.notEqual(await picture(descent), before);
  await agrees(descent);
});

test("divergence is explained in words", async () => {
  const page = await lab.open("/Descent?surface=ravine");
  await slider(page, "rate").press("End");
  await settled(page);
  assert.match(await page.locator("#warnings").innerText(), /diverge/i);
  assert.doesNotMatch(await page.locator("#stage").innerHTML(), /NaN|Infinity/);
});

test("a late reply never overwrites a newer one", async () => {
  const page = await lab.open("/Boundary");
  const held = new Promise((hold) => page.route(/view\?k=5&/, hold));
  await slider(page, "k").fill("5");
  const route = await held;
  await slider(page, "k").fill("40");
  assert.equal(await flag(page, "k"), "40");
  await Promise.all([page.waitForEvent("requestfinished"), route.continue()]);
  await page.waitForTimeout(200);
  assert.equal(await flag(page, "k"), "40");
});

test("a setting out of range is refused, and can be undone", async () => {
  const page = await lab.open("/Boundary?k=3");
  await page.locator("#setting-k").fill("5000");
  await page.keyboard.press("Enter");
  await settled(page);
  assert.match(await page.getByRole("alert").innerText(), /--k takes a whole number from 1 to/);
  await click(page, "Undo");
  assert.equal(await flag(page, "k"), "3");
  assert.ok(await page.locator("#problem").isHidden());
});

test("a dropped table is explored in Boundary, KMeans and Polynomial", async () => {
  const page = await lab.open("/Boundary");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "penguins.csv"));
    return transfer;
  }, readFileSync(`${ROOT}/fixtures/penguins.csv`, "utf8"));
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await page.getByLabel("target", { exact: true }).selectOption("species");
  for (const name of ["Boundary", "KMeans", "Polynomial"]) {
    if (name !== "Boundary") await page.locator("nav").getByRole("link", { name }).click();
    await page.getByLabel("x", { exact: true }).selectOption("flipper_length_mm");
    assert.match(await picture(page), /flipper_length_mm/);
    await agrees(page, `${ROOT}/fixtures`);
  }
  const before = await picture(page);
  await page.waitForURL(/x=flipper/);
  await page.reload();
  assert.equal(await picture(page), before);
});

test("a file that leaves a doubt is read again as the message advises", async () => {
  const rows = Array.from({ length: 12 }, (_, i) => `${i + 1},500;${((i * 5) % 13) + 1},250`);
  writeFileSync(`${folder}/marks.csv`, ["a;b", ...rows].join("\n"));
  const page = await lab.open("/KMeans");
  await page.locator("[type=file]").setInputFiles(`${folder}/marks.csv`);
  await page.locator("#problem", { hasText: "--decimal" }).waitFor();
  await page.getByLabel("--decimal").selectOption("comma");
  await page.locator("#command", { hasText: "--data marks.csv --decimal comma" }).waitFor();
  await agrees(page, folder);
  assert.equal(await slider(page, "k").inputValue(), "3");
});

test("a file's names and labels stay text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const rows = Array.from({ length: 40 }, (_, i) => `${(i * 0.37) % 5},${(i * 0.71) % 3},${i % 2 ? markup : "</svg>&amp;"}`);
  writeFileSync(`${folder}/<b>.csv`, [`${markup},<i>y,class`, ...rows].join("\n"));
  const page = await lab.open("/Boundary");
  await page.locator("[type=file]").setInputFiles(`${folder}/<b>.csv`);
  await page.locator("#figures text", { hasText: "</svg>&amp;" }).waitFor();
  await page.getByLabel("x", { exact: true }).selectOption(markup);
  await agrees(page, folder);
  assert.equal(await page.locator("main :is(img, i)").count(), 0);
  assert.equal(await page.locator(".file b").innerText(), "<b>.csv");
});

test("a bad file gets the command line's message, and a large one the limit", async () => {
  const page = await lab.open("/Boundary");
  writeFileSync(`${folder}/bad.arff`, "@relation r\n@attribute a numeric\n@data\n1,2\n");
  await page.locator("[type=file]").setInputFiles(`${folder}/bad.arff`);
  const message = await page.locator("#problem-text:not(:empty)").innerText();
  assert.throws(() => run("cargo run -p samples -- Boundary --data bad.arff", folder), (error) => String(error).includes(message));

  writeFileSync(`${folder}/large.csv`, Buffer.alloc(32_000_001));
  await page.locator("[type=file]").setInputFiles(`${folder}/large.csv`);
  await page.locator("#problem", { hasText: "up to 32 MB" }).waitFor();
});

test("figures and the report are saved as the command line writes them", async () => {
  const page = await lab.open("/Boundary?k=3");
  for (const [label, ending] of Object.entries({ '"map" as SVG': "svg", '"map" as PNG': "png", "Save report": "html" })) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: label }).click()]);
    run(`${await command(page)} --plot out.${ending} ${ending === "html" ? "" : "--figure map"}`, folder);
    assert.ok(readFileSync(await download.path()).equals(readFileSync(`${folder}/out.${ending}`)), ending);
  }
});

test("figures follow the system's dark colours, and the switch overrides them", async () => {
  const page = await lab.open("/Boundary", { colorScheme: "dark" });
  const ink = () => page.locator("figure text").first().evaluate((text) => getComputedStyle(text).fill);
  assert.equal(await ink(), "rgb(238, 241, 246)");
  await click(page, "Switch between light and dark");
  assert.equal(await ink(), "rgb(27, 34, 48)");
});
