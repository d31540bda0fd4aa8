// Where a page's links and addresses lead, and the table that a suite leads with.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
    comparison,
    examples,
    frame,
    gate,
    isInSight,
    rowsOf,
    scratch,
    widthPct,
    withPage,
    writeRuns,
} from "./pages.js";

// In `page-N`, `render` grows by N% in the arm `first`, and by half as much in `second`.
function wideSuite() {
    for (let i = 1; i <= 24; i++) {
        for (const [arm, grown] of Object.entries({ baseline: 0, first: 100, second: 50 })) {
            writeRuns(`wide/page-${i}/${arm}`, "render", i * grown);
        }
    }
    for (const arm of ["first", "second"]) writeRuns(`wide/added/${arm}`, "render", 0);
    return [join(scratch, "wide"), ...gate];
}

test("a suite leads with one table, worst first, whose every row leads to its own graph", () =>
    withPage(wideSuite(), async (page) => {
        const table = page.locator("main .table").first();
        const top = async () => (await rowsOf(table))[0];
        const shown = table.locator("tbody tr:not([hidden])");
        assert.equal(await page.locator("[data-block=gates], [data-block=scenarios]").count(), 0);
        assert.match(await page.locator("h1").innerText(), /page-24, first/);
        assert.match(await top(), /^FAIL page-24 first \+24\.0% .* render /);
        assert.ok(await page.locator("li", { hasText: "lacks this scenario" }).first().isVisible());
        assert.equal(await table.locator("td:nth-child(2) a[href]").count(), 49);

        const measured = table.getByRole("button", { name: "Measured" });
        await measured.click();
        await measured.click();
        assert.match(await top(), /^PASS page-1 second \+0\.5/);
        assert.match((await rowsOf(table)).at(-1), /added .* not compared/);
        await measured.click();
        assert.match(await top(), /^FAIL page-24 first/);

        await page.getByRole("searchbox", { name: "Filter" }).fill("second PAGE-2");
        assert.equal(await shown.count(), 6);
        assert.equal(await page.locator("main output").first().textContent(), "6 of 49 rows");
        await shown.last().getByRole("link", { name: "render" }).click();
        const section = page.locator("details", { has: page.locator(".function .title") });
        assert.match(await section.locator("h3").textContent(), /^page-2: second against/);
        assert.match(await section.locator(".function").innerText(), /^render\s+Total \+1\.0/);
        assert.ok(await isInSight(section.locator(".viewport")));

        await shown.nth(1).getByRole("link", { name: "page-23" }).click();
        assert.match(await page.locator("[open]:target h3").textContent(), /^page-23: second /);
        assert.ok(await isInSight(page.locator(":target summary")));
    }));

test("a cause leads to the graph of its own cost", () => {
    for (const [arm, grown] of Object.entries({ baseline: 0, candidate: 2000 })) {
        writeRuns(`costs/${arm}`, "render", grown);
        for (let run = 1; run <= 5; run++) {
            const folder = join(scratch, `costs/${arm}/run-${run}`);
            cpSync(join(examples, "heap", arm), folder, { recursive: true });
        }
    }
    const heapGate = ["--gate", 'total("inuse_space") <= +5% vs baseline'];
    return withPage([join(scratch, "costs"), ...gate, ...heapGate], async (page) => {
        const chosen = page.locator("figure", { has: page.locator(":focus") });
        for (const [block, name, width] of [
            ["causes", /remember/, /^Width is inuse_space/],
            ["causes", /^render$/, /^Width is CPU/],
            ["function_changes", /^render$/, /^Width is CPU/],
        ]) {
            await page.locator(`[data-block=${block}]`).getByRole("link", { name }).first().click();
            assert.match(await chosen.locator("figcaption").textContent(), width);
            assert.match(await chosen.locator(".function").innerText(), /\nTotal \+/);
        }
    });
});

test("zooms outlast the contents bar and Back, and an address opens with its graph in sight", () =>
    withPage(comparison, async (page) => {
        const graphs = page.locator("figure.flame");
        const zoomed = (graph) => widthPct(frame(graphs.nth(graph), "checksum_body"));
        await frame(graphs.nth(0), "checksum_body").click();
        await page.locator("nav a").last().click();
        assert.equal(await zoomed(0), 100);
        await frame(graphs.nth(2), "checksum_body").click();
        const address = page.url().replace(/&function=.*/, "");
        await graphs.nth(0).getByRole("combobox").selectOption("baseline");
        await graphs.nth(0).getByRole("button", { name: "Reset" }).click();
        assert.equal(await graphs.nth(0).getByRole("combobox").inputValue(), "candidate");
        await page.goBack();
        await page.goBack();
        assert.deepEqual([await zoomed(0), await zoomed(2)], [100, 100]);
        await page.goBack();
        assert.equal(await zoomed(0), 100);
        assert.ok((await zoomed(2)) < 100);

        await page.setViewportSize({ width: 390, height: 700 });
        await page.goto("about:blank");
        await page.goto(address);
        assert.equal(await zoomed(2), 100);
        assert.ok(await isInSight(graphs.nth(2).locator(".viewport")));
    }));
