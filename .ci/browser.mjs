// The checks of .ci/browser. The viewer is a canvas, so they read its state from the address, which follows it.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname, join } from "node:path";

const out = process.argv[2];
const { chromium } = createRequire(`${out}/browser/`)("playwright-core");

const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml" };
const server = createServer((request, response) => {
  const file = join(out, "site", new URL(request.url, "http://localhost").pathname);
  response.writeHead(existsSync(file) ? 200 : 404, { "content-type": types[extname(file)] ?? "text/plain" });
  response.end(existsSync(file) ? readFileSync(file) : "");
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const site = `http://127.0.0.1:${server.address().port}`;
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--enable-unsafe-swiftshader"] });

async function check(name, options, work) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const errors = [];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error.message));
  await work(page);
  await page.screenshot({ path: `${out}/browser/${name}.png` });
  await page.close();
  assert.deepEqual(errors, []);
  console.log(`${name}: ok`);
}

/** Waits until the viewer has started, and so has written its seed into the address. */
const started = (frame) => frame.waitForFunction(() => !document.querySelector("p") && location.hash.includes("seed="));
const hashBecomes = (page, pattern) => page.waitForFunction((source) => new RegExp(source).test(location.hash), pattern.source);

async function open(page, hash) {
  await page.goto(`${site}/viewer/index.html${hash}`);
  await started(page);
  await page.waitForTimeout(1000);
}

// Where the side bar has the names of the first two scenes.
const [city, terrain] = [[22, 58], [64, 58]];

await check("link", {}, async (page) => {
  await open(page, "#Terrain?seed=18446744073709551615&weight=2&slider.weight=3");
  assert.equal(new URL(page.url()).hash, "#terrain?seed=18446744073709551615&weight=2&slider.weight=3");
  await page.mouse.click(...terrain, { delay: 200 });
  await page.waitForTimeout(1000);
  assert.match(page.url(), /slider\.weight=3/, "a click on the open scene's name keeps its sliders");
  await page.mouse.click(...city, { delay: 200 });
  await hashBecomes(page, /^#city\?seed=1$/);
});

for (const [hash, message] of [["#flok", "no scene `flok`"], ["#terrain?wieght=2", "wieght"], ["#terrain?slider.weight=nan", "must be from"]]) {
  await check("bad link", {}, async (page) => {
    await page.goto(`${site}/viewer/index.html${hash}`);
    await page.getByText(message).waitFor();
  });
}

await check("phone", { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true }, async (page) => {
  await open(page, "#flock");
  assert.equal(await page.evaluate(() => document.querySelector("canvas").width), 2 * 390);
  await page.screenshot({ path: `${out}/browser/phone folded.png` });
  await page.touchscreen.tap(30, 11);
  await page.waitForTimeout(1500);
  await page.touchscreen.tap(...terrain);
  await hashBecomes(page, /^#terrain/);
});

await check("inspector", { viewport: { width: 1100, height: 700 } }, async (page) => {
  await open(page, "#flock?count=4000");
  await page.keyboard.press("Space");
  const [picture, corner] = [{ x: 690, y: 360 }, { x: 1080, y: 90, width: 8, height: 8 }];
  await page.waitForTimeout(1500);
  const before = await page.screenshot({ clip: corner });
  await page.mouse.click(picture.x, picture.y, { delay: 200 });
  await page.waitForTimeout(2000);
  assert.ok(!before.equals(await page.screenshot({ clip: corner })), "a click on a boid opens the inspector's panel");
});

for (const chapter of readdirSync(`${out}/site/guide`).filter((name) => /^\d/.test(name))) {
  if (!readFileSync(`${out}/site/guide/${chapter}`, "utf8").includes("<iframe class=\"scene\"")) continue;
  await check(chapter.replace(".html", ""), {}, async (page) => {
    await page.goto(`${site}/guide/${chapter}`);
    const scene = page.locator("iframe.scene");
    await scene.scrollIntoViewIfNeeded();
    await started(await (await scene.elementHandle()).contentFrame());
    await page.waitForTimeout(500);
  });
}

await check("search", {}, async (page) => {
  await page.goto(`${site}/guide/index.html?search=transposition`);
  await page.locator("a[href*='17-minimax.html?highlight']").first().waitFor();
});

await browser.close();
server.close();
