// Usage: node photograph.js DIR STYLESHEET. Turns comment.html and view.html in DIR into pictures beside them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "./browser.js";

const [dir, stylesheet] = process.argv.slice(2);
const browser = await launch();
try {
  const view = await browser.newPage({ viewport: { width: 1180, height: 870 }, deviceScaleFactor: 1.5 });
  await view.goto(pathToFileURL(join(dir, "view.html")).href);
  await view.screenshot({ path: join(dir, "view.png") });

  const comment = await browser.newPage({ viewport: { width: 840, height: 400 }, deviceScaleFactor: 2 });
  await comment.setContent(`<!doctype html><article class="markdown-body">${readFileSync(join(dir, "comment.html"), "utf8")}</article>`);
  await comment.addStyleTag({ path: stylesheet });
  await comment.addStyleTag({
    content: `article.markdown-body { padding: 16px; border: 1px solid #d1d9e0; border-radius: 6px; font: 14px/1.5 "Noto Sans", Inter, sans-serif, "Noto Color Emoji"; }`,
  });
  await comment.locator("article").screenshot({ path: join(dir, "comment.png") });
} finally {
  await browser.close();
}
