// What stands below a flame graph: one function with its callers and callees, or a search's matches.
/* global AFTER, BEFORE, addCosts, changeOf, counted, element, functionLink */
/* exported FunctionPanel */

const ROWS_AT_FIRST = 8;

// The page's costs have three digits or more, so a sum of them may be off by this fraction.
const ROUNDING = 0.005;

class FunctionPanel {
    /** @param {FlameData} data */
    constructor(data) {
        this.data = data;
        this.box = element("div", "function");
        this.box.tabIndex = -1;
    }

    clear() {
        this.box.replaceChildren();
    }

    /**
     * @param {View} view
     * @param {FunctionCost[]} functions
     */
    showMatches(view, functions) {
        if (!functions.length) this.clear();
        else this.box.replaceChildren(this.makeTable(view, "matching function", functions));
    }

    /** @param {View} view */
    showFunction(view) {
        const { graph, write } = this.data;
        const chosen = this.data.functionNamed.get(view.function);
        const title = element("p", "title");
        title.append(element("code", "", view.function));
        if (!chosen) {
            const reason = graph.lacksFunctions ? "is too small to be kept" : "has no cost";
            this.box.replaceChildren(title, element("p", "", `It ${reason} in this graph.`));
            return;
        }
        const total = graph.hasTotals ? `Total ${write.phrase(chosen.total)} · ` : "";
        const figures = `${total}Self ${write.phrase(chosen.self)}, wherever it is called`;
        this.box.replaceChildren(title, element("p", "", figures));
        if (!graph.hasCalls) {
            const advice = "This profile has no stacks or call graph, so callers are unknown.";
            this.box.append(element("p", "aside", advice));
            return;
        }
        const { callers, callees } = this.data.neighbours(chosen);
        const tables = element("div", "neighbours");
        const start = callers.find((row) => !row.name)?.total ?? [0, 0];
        const named = callers.filter((row) => row.name);
        tables.append(
            this.makeCalls(view, chosen, "caller", named, {
                name: "Stacks that begin with it",
                total: start,
            }),
            this.makeCalls(view, chosen, "callee", callees, {
                name: "Its own code",
                total: chosen.self,
            }),
        );
        this.box.append(tables);
    }

    /**
     * Callers or callees, and what keeps them from adding up to the function's total.
     * @param {View} view
     * @param {FunctionCost} chosen
     * @param {string} noun
     * @param {CostRow[]} rows
     * @param {CostRow} rest The part of the total that is in no such call.
     */
    makeCalls(view, chosen, noun, rows, rest) {
        const { graph, write } = this.data;
        const part = this.makeTable(view, noun, rows);
        const table = part.querySelector("table");
        if (!table) return part;
        if (rest.total.some(Boolean)) table.createTFoot().append(this.makeRow(rest.name, rest));
        const sum = [...rest.total];
        rows.forEach((row) => addCosts(sum, row.total));
        const isMore = sum.some((cost, side) => cost > chosen.total[side] * (1 + ROUNDING));
        const isLess = sum.some((cost, side) => cost < chosen.total[side] * (1 - ROUNDING));
        if (!graph.hasTotals || (!isMore && !isLess)) return part;
        const sentences = [`These add up to ${write.bySide((side) => write.amount(sum[side]))}.`];
        if (isMore) {
            sentences.push(
                "That is more than its total, since it is recursive:",
                `a stack that holds it several times counts for each of its ${noun}s there.`,
            );
        }
        if (isLess) {
            const missing = graph.lacksFunctions
                ? "are too small to be kept"
                : "the profile does not list";
            sentences.push(`The rest of its total is in calls that ${missing}.`);
        }
        part.append(element("p", "aside", sentences.join(" ")));
        return part;
    }

    /**
     * @param {View} view
     * @param {string} noun
     * @param {CostRow[]} rows
     */
    makeTable(view, noun, rows) {
        const { graph, write } = this.data;
        const part = element("div", noun.replace(" ", "-"));
        const kept = graph.lacksFunctions ? " among those kept" : "";
        if (!rows.length) {
            part.append(element("p", "aside", `No ${noun}s${kept}`));
            return part;
        }
        const table = element("table");
        const headings = write.isDifferential
            ? [graph.sides[BEFORE], graph.sides[AFTER], "Change"]
            : ["Cost", "Share"];
        const head = table.createTHead().insertRow();
        head.append(element("th", "", counted(rows.length, noun) + kept));
        head.append(...headings.map((heading) => element("th", "number", heading)));
        const body = table.createTBody();
        /** @param {CostRow} row */
        const add = (row) => body.append(this.makeRow(functionLink(view, row.name), row));
        rows.slice(0, ROWS_AT_FIRST).forEach(add);
        part.append(table);
        if (rows.length <= ROWS_AT_FIRST) return part;
        const more = element("button", "more-rows", `Show all ${counted(rows.length, "row")}`);
        more.addEventListener("click", () => {
            rows.slice(ROWS_AT_FIRST).forEach(add);
            body.rows[ROWS_AT_FIRST].querySelector("a")?.focus();
            more.remove();
        });
        part.append(more);
        return part;
    }

    /**
     * @param {Node | string} label
     * @param {CostRow} row
     */
    makeRow(label, { total }) {
        const { write } = this.data;
        const figures = write.isDifferential
            ? [
                  write.amount(total[BEFORE], ""),
                  write.amount(total[AFTER], ""),
                  write.change(changeOf(total)),
              ]
            : [write.amount(total[AFTER]), write.share(total[AFTER])];
        const row = element("tr");
        row.insertCell().append(label);
        row.append(...figures.map((figure) => element("td", "number", figure)));
        return row;
    }
}
