// A lab and a browser of the caller's own, and the command line to compare them with.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

export const ROOT = resolve(import.meta.dirname, "../../..");
const PROGRAMS = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug");

export async function start() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const server = spawn(`${PROGRAMS}/lab`, ["--port", "0", "--no-open"], { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  const [greeting] = await once(server.stdout, "data");
  const address = String(greeting).match(/http:\S+/)?.[0] ?? "";
  const browser = await chromium.launch({ executablePath });
  /** Script errors, breaches of the page's policy, and requests to anywhere else. @type {string[]} */
  const faults = [];

  return {
    address,
    faults,
    /** Opens a page, and waits for a lesson's first view. @param {string} path @param {BrowserContextOptions} [options] */
    async open(path, options) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
      page.on("pageerror", (error) => faults.push(String(error.stack)));
      page.on("console", (line) => line.text().includes("Content Security") && faults.push(line.text()));
      page.on("request", (request) => request.url().includes(address) || faults.push(request.url()));
      await page.goto(new URL(path, address).href);
      if (path !== "/") await settled(page);
      return page;
    },
    async closePages() {
      await Promise.all(browser.contexts().map((context) => context.close()));
    },
    async stop() {
      await browser.close();
      server.kill();
    },
  };
}

/** Waits until the page shows the settings as they stand. @param {Page} page */
export async function settled(page) {
  await page.waitForSelector('#stage[aria-busy="false"]', { state: "attached" });
}

/**
 * Runs a command as the page shows it, through a shell, and gives its JSON.
 * @param {string} command @param {string} [cwd]
 * @returns {{claims: {text: string, holds: boolean}[], blocks: {readout?: [string, string][]}[]}}
 */
export function run(command, cwd = ROOT) {
  const line = `${command.replace("cargo run -p samples --", '"$0"')} --json`;
  return JSON.parse(execFileSync("sh", ["-c", line, `${PROGRAMS}/samples`], { cwd, encoding: "utf8", stdio: "pipe" }));
}
