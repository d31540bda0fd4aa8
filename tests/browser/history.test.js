// What a reader can do with a history's page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { examples, isInSight, scratch, withPage, write } from "./pages.js";

const readout = (page) => page.locator(".readout").first().innerText();

function picks(page) {
    return page.getByRole("slider").evaluateAll((plots) => plots.map((plot) => plot.ariaValueNow));
}

/** Runs the command that the readout gives, whose paths are relative to the repository. */
async function lookCloser(page) {
    const [, command] = /To look closer: profsum (.*)/.exec(await readout(page));
    const line = `"$PROFSUM" ${command}`;
    return execFileSync("sh", ["-c", line], { cwd: join(examples, ".."), encoding: "utf8" });
}

test("a commit is picked in all charts, by keyboard, pointer or address", () =>
    withPage(["history", join(examples, "history")], async (page) => {
        const plot = page.getByRole("slider").first();
        assert.match(await readout(page), /^9c19e66c39: .*\nPart of a step .*verify_signature/);
        assert.match(
            await readout(page),
            /\n-10.0% from c2182755d5.*\n.* verify_signature \+5.0 pp/,
        );
        assert.match(await lookCloser(page), /^## -10.01%/);
        const caption = await page.locator("figcaption").first().innerText();
        assert.match(caption, /Only the profiles show the change at 9c19e66c39: .* by -\d/);
        await plot.press("ArrowLeft");
        assert.deepEqual(await picks(page), ["18", "18"]);
        assert.doesNotMatch(await readout(page), /Part of/);
        await plot.press("End");
        await plot.press("PageDown");
        assert.match(await plot.getAttribute("aria-valuetext"), /^9c19e66c39/);
        const shares = page.getByRole("slider").last();
        const { width } = await shares.boundingBox();
        await shares.click({ position: { x: (width * 34.5) / 48, y: 50 } });
        assert.match(await readout(page), /^2dd92cb9e7/);
        const address = page.url();
        await page.goBack();
        assert.deepEqual(await picks(page), ["19", "19"]);
        await page.goto("about:blank");
        await page.goto(address);
        assert.deepEqual(await picks(page), ["35", "35"]);
        assert.ok(await isInSight(shares));
    }));

// `f0` grows most, and first; three other functions grow later. The third commit is a spike.
function steps() {
    mkdirSync(join(scratch, "steps"));
    for (let commit = 0; commit < 30; commit++) {
        const cost = (i) =>
            10000 + ((commit * (i + 2)) % 7) + (commit >= 6 * (i + 1)) * (i ? 5e3 : 2e4);
        const costs = [0, 1, 2, 3].map(cost);
        const seconds = (costs.reduce((a, b) => a + b, 50000) / 1e4) * (commit === 2 ? 30 : 1);
        const stacks = costs.map((each, i) => `main;f${i} ${each}\n`).join("");
        write("step/main/cpu.folded", `${stacks}main;rest 50000\n`);
        write("step/main/capture.txt", `requests=100000 cpu_s=${seconds} commit=c${commit}\n`);
        const snapshot = join(scratch, `steps/${100 + commit}.json.gz`);
        execFileSync(process.env.PROFSUM, ["snapshot", join(scratch, "step"), "-o", snapshot]);
    }
    return ["history", join(scratch, "steps")];
}

test("the headline's change is picked and charted, and a spike does not flatten the chart", () =>
    withPage(steps(), async (page) => {
        assert.match(await page.locator("h1").innerText(), /^4 changes .* at c6: f0 /);
        assert.match(await readout(page), /^c6: .*\n\+22.2% from c5/s);
        const captions = await page.locator("figcaption").allInnerTexts();
        assert.doesNotMatch(captions[0], /Only the profiles/);
        assert.match(captions[1], /^f0's share/);
        const dots = page.getByRole("slider").first().locator("i");
        const heights = await dots.evaluateAll((all) => all.map((i) => parseFloat(i.style.bottom)));
        assert.ok(heights[29] - heights[0] > 50);
        assert.equal(await dots.nth(2).getAttribute("class"), "above");
        assert.match(await dots.nth(2).getAttribute("title"), /^c2: 2,70\d/);
    }));
