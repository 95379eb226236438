import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/**
 * @param {string} variable may name the program
 * @param {string[]} names those that it has on PATH
 * @returns {string}
 */
export function findProgram(variable, names) {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((dir) => names.map((name) => join(dir, name)));
  const program = process.env[variable] ?? onPath.find(existsSync);
  if (!program) throw new Error(`${names[0]} is not on PATH; install it, or set ${variable}`);
  return program;
}

/** @returns {Promise<import("playwright-core").Browser>} */
export function launch() {
  const executablePath = findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"] });
}
