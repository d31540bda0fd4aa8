// Makes long and wide tables fit, and lets the reader sort and filter those that ask for it.
/* global counted, element */
/* exported LongTable, labelCells */

const MOST_COLUMNS_ON_PHONE = 3;

class LongTable {
    /** @param {HTMLTableElement} table */
    constructor(table) {
        this.table = table;
        /** In the report's order. */
        this.rows = [...table.tBodies[0].rows];
        this.isSortable = table.classList.contains("sortable");
        /** @type {number} */
        this.rowsAtFirst = table.closest("details") || this.isSortable ? 10 : 30;
        this.isExpanded = false;
        this.filter = element("input");
        this.count = element("output");
        this.more = element("button", "more-rows");
        if (this.isSortable) this.addControls();
        if (!this.isLong(this.rows)) return;
        this.more.addEventListener("click", () => {
            this.isExpanded = !this.isExpanded;
            this.showRows();
        });
        table.parentElement?.after(this.more);
        this.showRows();
    }

    /** @param {HTMLTableRowElement[]} rows */
    isLong(rows) {
        return rows.length > this.rowsAtFirst * 1.5;
    }

    addControls() {
        const { filter, table } = this;
        filter.type = "search";
        filter.placeholder = "Filter the rows";
        filter.ariaLabel = "Filter the table";
        filter.addEventListener("input", () => this.showRows());
        // Escape clears this box, and is not for a flame graph.
        filter.addEventListener("keydown", (event) => event.stopPropagation());
        const toolbar = element("div", "toolbar");
        toolbar.append(filter, this.count);
        table.parentElement?.before(toolbar);
        for (const heading of table.rows[0].cells) {
            const button = element("button");
            button.append(...heading.childNodes);
            button.addEventListener("click", () => this.sortBy(heading));
            heading.append(button);
        }
    }

    /** Those that hold every word of the filter, and of many only the first. */
    showRows() {
        const words = this.filter.value.toLowerCase().split(/\s+/).filter(Boolean);
        const matches = [...this.table.tBodies[0].rows].filter((row) =>
            words.every((word) =>
                [...row.cells].some((cell) => cell.textContent?.toLowerCase().includes(word)),
            ),
        );
        const isFolded = this.isLong(matches) && !this.isExpanded;
        const shown = new Set(isFolded ? matches.slice(0, this.rowsAtFirst) : matches);
        this.rows.forEach((row) => (row.hidden = !shown.has(row)));
        this.more.hidden = !this.isLong(matches);
        this.more.ariaExpanded = String(!isFolded);
        this.more.textContent = isFolded ? `Show all ${matches.length} rows` : "Show fewer rows";
        const all = counted(this.rows.length, "row");
        this.count.value = words.length ? `${matches.length} of ${all}` : "";
    }

    /**
     * Figures fall and words rise; a second time it is the reverse, and a third the report's order.
     * Cells with nothing to sort by come last.
     * @param {HTMLTableCellElement} heading
     */
    sortBy(heading) {
        const cells = this.rows.map((row) => row.cells[heading.cellIndex]);
        const isRanked = cells.some((cell) => cell.dataset.rank);
        const orders = isRanked ? ["descending", "ascending"] : ["ascending", "descending"];
        const order = orders[orders.indexOf(heading.ariaSort ?? "") + 1];
        for (const each of this.table.rows[0].cells) each.ariaSort = null;
        heading.ariaSort = order ?? null;
        const keys = cells.map((cell) => (isRanked ? cell.dataset.rank : cell.textContent) ?? "");
        const { compare } = new Intl.Collator("en", { numeric: true });
        /** @type {(a: string, b: string) => number} */
        const rising = isRanked ? (a, b) => Number(a) - Number(b) : compare;
        const sign = order === "ascending" ? 1 : -1;
        const places = [...keys.keys()];
        if (order) {
            places.sort(
                (a, b) => Number(!keys[a]) - Number(!keys[b]) || sign * rising(keys[a], keys[b]),
            );
        }
        this.table.tBodies[0].append(...places.map((place) => this.rows[place]));
        this.showRows();
    }
}

/**
 * On a narrow screen, each row of a wide table is a card, whose cells need their own headings.
 * @param {HTMLTableElement} table
 */
function labelCells(table) {
    const headings = [...table.rows[0].cells].map((cell) => cell.textContent?.trim() ?? "");
    if (headings.length <= MOST_COLUMNS_ON_PHONE) return;
    table.classList.add("cards");
    for (const row of table.tBodies[0].rows) {
        headings.forEach((heading, i) => (row.cells[i].dataset.label = heading));
    }
}
