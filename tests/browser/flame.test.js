// What a reader can do with a flame graph.
import assert from "node:assert/strict";
import { test } from "node:test";
import { comparison, frame, rowsOf, search, small, widthPct, withPage, write } from "./pages.js";

const title = (page) => page.locator(".function .title").textContent();
const later = () => write("later.folded", "main;parse 50\n");

// `leaf` is below 40,000 callers, in frames too narrow to be kept.
function scattered() {
    const stack = (_, i) => `main;f${i} 5\nmain;f${i};leaf 1\n`;
    return write("scattered.folded", Array.from({ length: 40000 }, stack).join(""));
}

test("the differential graph gives the change that the table gives", () =>
    withPage(comparison, async (page) => {
        const box = frame(page.locator("figure.flame").first(), "checksum_body");
        assert.equal(await box.locator("b").textContent(), "+4.90\u00a0µs");
        assert.match(await box.getAttribute("class"), /\bmore\b/);
        const row = page.locator("[data-block=function_changes] tr", { hasText: "checksum_body" });
        assert.match(await row.textContent(), /\+4\.90\u00a0µs/);
    }));

test("a click zooms, and the button resets", () =>
    withPage(["top", small()], async (page) => {
        const graph = page.locator("figure.flame");
        assert.equal(await widthPct(frame(graph, "parse")), 50);
        await frame(graph, "parse").click();
        assert.equal(await widthPct(frame(graph, "parse")), 100);
        assert.equal(await widthPct(frame(graph, "copy")), 60);
        assert.equal(await frame(graph, "send").count(), 0);
        await graph.getByRole("button", { name: "Reset" }).click();
        assert.equal(await widthPct(frame(graph, "send")), 50);
    }));

test("the keyboard moves, zooms and resets", () =>
    withPage(["stacks", small()], async (page) => {
        const graph = page.locator("figure.flame");
        await frame(graph, "main").waitFor();
        await graph.locator(".viewport").focus();
        for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
        assert.equal(await frame(graph, "copy").count(), 1);
        await page.keyboard.press("Escape");
        assert.equal(await frame(graph, "copy").count(), 2);
    }));

test("diff can show the widths of either side", () =>
    withPage(["diff", small(), later()], async (page) => {
        const graph = page.locator("figure.flame");
        assert.equal(await widthPct(frame(graph, "parse")), 100);
        await graph.getByRole("combobox").selectOption("before");
        assert.equal(await frame(graph, "send").locator("b").textContent(), "-50");
    }));

test("a function in a table leads to its callers and callees", () =>
    withPage(["top", small()], async (page) => {
        await page.locator(".table").getByRole("link", { name: "copy" }).click();
        assert.deepEqual(await rowsOf(page.locator(".function")), [
            "send 50 50.0%",
            "parse 30 30.0%",
        ]);
        await page.locator(".function").getByRole("link", { name: "parse" }).click();
        assert.match(await page.locator(".function").innerText(), /Total 50 \(50.0%\) · Self 20 /);
        assert.deepEqual(await rowsOf(page.locator(".function .caller")), ["main 50 50.0%"]);
        assert.deepEqual(await rowsOf(page.locator(".function .callee")), ["copy 30 30.0%"]);
    }));

test("code without a name is told apart by its module", () => {
    const sample = (module) =>
        `app 1 1.0: 1000000 cpu-clock:\n\t10 [unknown] (${module})\n\t20 main (/bin/app)\n\n`;
    const script = sample("/lib/libz.so").repeat(3) + sample("[unknown]");
    return withPage(["top", write("perf-script.txt", script)], async (page) => {
        await page.locator(".table a").first().click();
        assert.equal(await title(page), "[unknown] in libz.so");
    });
});

test("a recursion counts each stack once, and calls that do not add up say why", () =>
    withPage(
        ["top", write("walk.folded", "main;a;b;a;b 60\nmain;a 30\na;copy 10\n")],
        async (page) => {
            await page.locator(".table").getByRole("link", { name: "b", exact: true }).click();
            assert.match(await page.locator(".function").innerText(), /Total 60 /);
            assert.deepEqual(await rowsOf(page.locator(".function .caller")), ["a 60 60.0%"]);
            assert.equal(await page.locator(".caller .aside").count(), 0);
            await page.locator(".caller a").click();
            assert.match(
                await page.locator(".caller").innerText(),
                /begin with it\s+10\s.*add up to 160\. That is more .* recursive/s,
            );
            assert.match(await page.locator(".callee").innerText(), /own code\s+30\s+30.0%\s*$/);
        },
    ));

test("a call graph gives callers without stacks", () => {
    const calls = "fn=main\n1 0\ncfn=work\ncalls=2 1\n1 60\nfn=work\n1 90\nfn=idle\n1 10\n";
    const more = "fn=worry\n1 0\ncfn=idle\ncalls=1 1\n1 10\n";
    const profile = write("callgrind.out", `version: 1\nevents: Ir\n${calls}${more}`);
    return withPage(["top", profile], async (page) => {
        await page.locator(".table").getByRole("link", { name: "work" }).click();
        assert.deepEqual(await rowsOf(page.locator(".function")), ["main 60 60.0%"]);
        assert.match(await page.locator(".caller .aside").innerText(), /to 60\..* does not list/);
        assert.match(await search(page, "wor"), /total at least 90, self 90 .* Without stacks/);
    });
});

test("a removed function can be reached, with the change of its calls", () =>
    withPage(["diff", small(), later()], async (page) => {
        await page.locator(".removed").getByRole("link", { name: "copy" }).click();
        assert.equal(await page.locator(".frame.chosen").count(), 2);
        assert.deepEqual(await rowsOf(page.locator(".function")), [
            "send 50 0 -50",
            "parse 30 0 -30",
        ]);
        await page.keyboard.press("Escape");
        assert.match(
            await search(page, "send"),
            /1 frame of send on a call path that only before has/,
        );
        await page.keyboard.press("Enter");
        assert.equal(await widthPct(frame(page.locator(".flame"), "send")), 100);
    }));

test("stacks that were unwound to different depths are joined, and their callers keep their cost", () => {
    const deeper = write("deeper.folded", "_start;main;parse 50\n");
    return withPage(["diff", deeper, later()], async (page) => {
        assert.equal(await frame(page.locator(".flame"), "main").count(), 1);
        assert.equal(await frame(page.locator(".flame"), "_start").count(), 0);
        await frame(page.locator(".flame"), "main").click();
        assert.deepEqual(await rowsOf(page.locator(".caller")), ["_start 50 0 -50"]);
        await page.locator(".caller a").click();
        assert.deepEqual(await rowsOf(page.locator(".callee")), ["main 50 0 -50"]);
    });
});

test("a search counts each stack once, and explains what it does not show", () =>
    withPage(["top", small()], async (page) => {
        assert.equal(
            await search(page, " COPY "),
            "1 function: total 80 (80.0%), self 80 (80.0%).",
        );
        assert.equal(await page.locator(".frame.match").count(), 2);
        assert.match(await search(page, "/parse|copy/"), /^2 functions: total 100 \(100.0%\)/);
        assert.equal(await search(page, "absent"), "No function matches.");
        assert.equal(await search(page, "/(/"), "Not a valid regular expression");
        await frame(page.locator(".flame"), "send").click();
        assert.match(await search(page, "copy"), /total 80 .* 1 frame outside the zoom/);
    }));

test("figures include the frames that were left out", () =>
    withPage(["top", scattered()], async (page) => {
        assert.match(
            await search(page, "leaf"),
            /total 40,000 \(16.7%\), self 40,000 .*Too narrow/,
        );
        assert.match(await search(page, "/^(leaf|f1)$/"), /total between 40,005 and 40,006,/);
        await page.locator(".function").getByRole("link", { name: "leaf" }).click();
        assert.equal(
            await page.locator(".function .caller th").first().textContent(),
            "40,000 callers",
        );
    }));

test("a path is text, and an endless pattern is given up", () => {
    const stacks = `main;/usr/lib/a.so 10\nmain;usr/lib 20\nmain;${"a_long_name_".repeat(9)} 70\n`;
    return withPage(["top", write("paths.folded", stacks)], async (page) => {
        assert.match(await search(page, "/usr/lib/"), /^1 function: total 10 /);
        assert.equal(await search(page, "/^(\\w+_?)+x$/"), "This expression takes too long");
        assert.match(await search(page, "/^usr/"), /^1 function: total 20 /);
    });
});

test("slash searches from anywhere, and Escape leaves the search and its zoom", () =>
    withPage(["top", small()], async (page) => {
        await page.keyboard.type("/send\n");
        assert.equal(await widthPct(frame(page.locator(".flame"), "send")), 100);
        await page.keyboard.press("Escape");
        assert.equal(await widthPct(frame(page.locator(".flame"), "send")), 50);
        assert.equal(await page.getByRole("searchbox").inputValue(), "");
    }));

test("Back undoes a step, and the address reopens a view", () =>
    withPage(["top", small()], async (page) => {
        const graph = page.locator(".flame");
        await frame(graph, "parse").click();
        await frame(graph, "copy").click();
        await page.goBack();
        assert.equal(await title(page), "parse");
        const address = page.url();
        await page.goBack();
        assert.equal(await widthPct(frame(graph, "parse")), 50);
        await page.goto("about:blank");
        await page.goto(address);
        assert.equal(await title(page), "parse");
        assert.equal(await widthPct(frame(graph, "parse")), 100);
    }));

test("a tooltip in the window tells a frame's cost", () =>
    withPage(["top", small()], async (page) => {
        await frame(page.locator(".flame"), "send").hover({ position: { x: 500, y: 5 } });
        const tooltip = page.locator(".tooltip");
        assert.match(await tooltip.innerText(), /^send\nTotal 50 \(50.0%\) · self 0/);
        const { x, width } = await tooltip.boundingBox();
        assert.ok(x + width <= 1280.5);
    }));

test("a deep graph draws the rows that are scrolled to", () => {
    const stack = Array.from({ length: 300 }, (_, i) => `level${i}`).join(";");
    return withPage(["top", write("deep.folded", `${stack} 1\n`)], async (page) => {
        assert.ok((await page.locator(".frame").count()) < 50);
        await page.locator(".viewport").evaluate((viewport) => (viewport.scrollTop = 1e6));
        await frame(page.locator(".flame"), "level299").waitFor();
    });
});
