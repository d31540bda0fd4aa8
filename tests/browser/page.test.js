// What a reader can do with a page, apart from its flame graphs.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
    comparison,
    examples,
    frame,
    pagePath,
    rowsOf,
    scratch,
    small,
    widthPct,
    withPage,
    write,
} from "./pages.js";

test("the report leads with its verdict, and draws each arm and run", () =>
    withPage(comparison, async (page) => {
        assert.match(await page.locator("h1").innerText(), /^FAIL .*candidate/);
        const totals = await page.locator(".bars .figure").allTextContents();
        assert.deepEqual(totals, ["53.7\u00a0µs", "57.7\u00a0µs"]);
        const runs = page.locator("figure.dots").first();
        assert.equal(await runs.locator(".dot").count(), 10);
        assert.equal(await runs.locator(".interval").count(), 2);
    }));

test("choosing a bucket singles it out in every bar", () =>
    withPage(comparison, async (page) => {
        await page.locator(".bars .legend button", { hasText: "Compression" }).click();
        assert.deepEqual(await page.locator(".part.chosen").allTextContents(), ["14.6", "14.7"]);
    }));

test("awkward names stay text", async () => {
    const names = [
        "</script><script>alert(1)</script>",
        "<img src=x onerror=alert(2)>",
        "\"><b>'bold'</b><!--",
        "operator<<(a&, b\\n)",
    ];
    const arm = "<img src=y onerror=alert(3)>";
    write(`awkward/${arm}/cpu.folded`, names.map((name) => `main;${name} 10\n`).join(""));
    const rules = write("awkward.rules", `bucket "${names[0]}"\n  when symbol "script"\n`);
    await withPage([join(scratch, "awkward"), "--rules", rules], async (page) => {
        for (const name of names)
            await frame(page.locator("figure.flame"), name).click({ trial: true });
        assert.equal(await page.locator("summary code").textContent(), arm);
        assert.equal(await page.locator(".bars button").first().textContent(), names[0]);
        assert.equal(await page.locator("img").count(), 0);
    });
});

test("the colours follow the reader's scheme", async () => {
    const backgrounds = new Set();
    for (const colorScheme of ["light", "dark"]) {
        const read = async (page) =>
            backgrounds.add(
                await page.evaluate(() => getComputedStyle(document.body).backgroundColor),
            );
        await withPage(["top", small()], read, { colorScheme });
    }
    assert.equal(backgrounds.size, 2);
});

test("on a phone, nothing needs sideways scrolling, and no empty cell has a label", async () => {
    const overflowing = (all) => all.filter((each) => each.scrollWidth > each.clientWidth).length;
    const bareLabels = (cells) =>
        cells.filter((cell) => cell.checkVisibility() && !cell.textContent.trim()).length;
    const check = async (page) => {
        assert.equal(await page.locator("html, .table").evaluateAll(overflowing), 0);
        assert.equal(await page.locator(".cards td").evaluateAll(bareLabels), 0);
    };
    for (const args of [comparison, ["top", small()]]) {
        await withPage(args, check, { viewport: { width: 390, height: 800 } });
    }
});

test("the cause in the opening lines leads to its function", () =>
    withPage([join(examples, "before-after")], async (page) => {
        await page.locator("header").getByRole("link", { name: "checksum_body" }).first().click();
        const panel = page.locator("[data-block=comparison] .function");
        assert.match((await rowsOf(panel))[0], /^handle_request .* \+\d/);
        const { y, height } = await panel.boundingBox();
        assert.ok(y >= 0 && y + height <= 800);
    }));

test("a thousand arms stay under 5 MB, and the page says what it left out", () => {
    const stacks = Array.from({ length: 60 }, (_, i) => `main;serve;step_${i} ${100 + i}\n`);
    for (let arm = 0; arm < 1000; arm++) {
        const name = arm ? `arm-${arm}` : "baseline";
        write(`arms/${name}/capture.txt`, `requests=100000 cpu_s=${8 + arm / 1000}\n`);
        write(`arms/${name}/cpu.folded`, stacks.join(""));
    }
    return withPage([join(scratch, "arms")], async (page) => {
        assert.ok(statSync(pagePath).size < 5e6);
        assert.equal(await page.locator(".bars .row").count(), 1000);
        assert.equal(await page.getByText(/more sections left out/).count(), 2);
    });
});

test("a huge profile stays under 5 MB, and says what it left out", () => {
    const stack = (_, i) => `main;group_${i % 300};${"long_name_".repeat(15)}${i} ${(i % 7) + 1}\n`;
    const huge = write("huge.folded", Array.from({ length: 100000 }, stack).join(""));
    return withPage(["top", huge], async (page) => {
        assert.ok(statSync(pagePath).size < 5e6);
        assert.match(await page.locator("figcaption").textContent(), /are left out/);
        assert.equal(await widthPct(frame(page.locator("figure.flame"), "main")), 100);
    });
});
