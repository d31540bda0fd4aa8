// Opens pages for the tests. Every test also fails on a console error or an outside request.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const examples = fileURLToPath(new URL("../../examples", import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "profsum-"));
export const pagePath = join(scratch, "page.html");
const drift = fileURLToPath(new URL("../fixtures/drift", import.meta.url));
export const comparison = [drift, "--rules", `${drift}.rules`];
let browser;

before(async () => {
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});

after(async () => {
    await browser.close();
    rmSync(scratch, { recursive: true });
});

export async function withPage(args, use, options = {}) {
    const result = spawnSync(process.env.PROFSUM, [...args, "--html", pagePath], {
        stdio: ["ignore", "ignore", "pipe"],
    });
    assert.ok([0, 1, 3].includes(result.status), String(result.stderr));
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    page.setDefaultTimeout(120000); // a busy machine must not fail a test
    const address = pathToFileURL(pagePath).href;
    const problems = [];
    page.on("console", (message) => problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => {
        const url = request.url();
        if (!url.startsWith(address) && !url.startsWith("blob:")) problems.push(url);
    });
    await page.goto(address);
    await use(page);
    await page.close();
    assert.deepEqual(problems, []);
}

export function write(name, text) {
    mkdirSync(dirname(join(scratch, name)), { recursive: true });
    writeFileSync(join(scratch, name), text);
    return join(scratch, name);
}

export function frame(graph, name) {
    return graph.locator(".frame", { has: graph.page().getByText(name, { exact: true }) });
}

export async function widthPct(box) {
    return Math.round(parseFloat(await box.evaluate((element) => element.style.width)));
}

export const small = () =>
    write("small.folded", "main;parse;copy 30\nmain;parse 20\nmain;send;copy 50\n");

/** Each row's cells, joined by spaces. */
export function rowsOf(place) {
    const texts = (rows) =>
        rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" "));
    return place.locator("tbody tr").evaluateAll(texts);
}

export async function search(page, query) {
    await page.getByRole("searchbox").fill(query);
    return page.locator(".found", { hasNotText: "Searching" }).textContent();
}

/** Five runs of an arm, in which the function `name` has grown by `grown` in 10,000. */
export function writeRuns(folder, name, grown) {
    for (let run = 1; run <= 5; run++) {
        const seconds = (10000 + grown + 3 * run + ((folder.length * run) % 5)) / 1000;
        write(`${folder}/run-${run}/capture.txt`, `requests=100000 cpu_s=${seconds}\n`);
        const stacks = `main;parse 4000\nmain;send 5000\nmain;${name} ${1000 + grown + run}\n`;
        write(`${folder}/run-${run}/cpu.folded`, stacks);
    }
}

export const gate = ["--gate", "cpu_us_per_req <= +5% vs baseline"];

/** Three scenarios: `slow` and `slower` regress through a function each, and one run is empty. */
export function suite() {
    for (const [scenario, grown] of Object.entries({ same: 0, slow: 2000, slower: 4000 })) {
        writeRuns(`suite/${scenario}/baseline`, `check_${scenario}`, 0);
        writeRuns(`suite/${scenario}/candidate`, `check_${scenario}`, grown);
    }
    mkdirSync(join(scratch, "suite/same/baseline/run-6"), { recursive: true });
    return [join(scratch, "suite"), ...gate];
}

/** Whether all of it lies within the window, and none of it under the contents bar. */
export function isInSight(place) {
    return place.evaluate((element) => {
        const { top, bottom } = element.getBoundingClientRect();
        const covered = document.querySelector("nav")?.offsetHeight ?? 0;
        return top >= covered && bottom <= innerHeight;
    });
}
