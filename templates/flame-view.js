// One flame graph with its controls. It shows a View, and turns what the reader does into the next.
/* global AFTER, BEFORE, FLAME_HINT, FlameCanvas, FlameMatches, FlameReadout, FunctionPanel */
/* global NameSearch, element, flameLegend, plainView, removedFunctions */
/* exported FlameView */

const REVEALED_GAP_PX = 16;

class FlameView {
    /**
     * @param {{figure: HTMLElement, index: number, data: FlameData}} parts
     * @param {(view: View, isCorrection: boolean) => void} go
     */
    constructor({ figure, index, data }, go) {
        this.data = data;
        this.names = new NameSearch(data.names);
        this.go = go;
        this.view = plainView(index);
        /** @type {FlameMatches | undefined} */
        this.matches = undefined;
        this.canvas = new FlameCanvas(data);
        this.readout = new FlameReadout(data);
        this.panel = new FunctionPanel(data);
        this.search = element("input");
        this.widths = element("select");
        this.reset = element("button", "", "Reset");
        this.found = element("output", "found");
        this.toolbar = this.makeToolbar();
        figure.prepend(
            this.toolbar,
            this.readout.line,
            this.canvas.viewport,
            this.readout.tooltip,
            this.panel.box,
            flameLegend(data, this.canvas.fullChange),
            removedFunctions(data, this.view),
        );
        // A link may land here, with the heading of the scenario out of sight.
        const heading = figure.closest("[data-block=other_scenario]")?.querySelector("h3");
        if (heading) this.toolbar.prepend(element("b", "", heading.textContent ?? ""));
        this.listenToGraph();
        this.show(this.view);
    }

    makeToolbar() {
        const { search, widths, reset } = this;
        search.type = "search";
        search.placeholder = "Find a function: text or /regex/";
        search.ariaLabel = "Search the flame graph";
        search.addEventListener("input", () => {
            const view = { ...this.view, search: search.value, function: "" };
            this.go(view, this.view.search !== "" && this.view.function === "");
        });
        search.addEventListener("keydown", ({ key }) => key === "Enter" && this.visitNextMatch());
        reset.addEventListener("click", () => this.leave());
        const toolbar = element("div", "toolbar");
        toolbar.append(search, this.found);
        if (this.data.write.isDifferential) {
            widths.append(...this.data.graph.sides.map((name) => new Option(name, name)));
            widths.addEventListener("change", () => this.change({ widths: widths.value }));
            const label = element("label", "", "Widths of ");
            label.append(widths);
            toolbar.append(label);
        }
        toolbar.append(reset);
        return toolbar;
    }

    listenToGraph() {
        const { canvas, readout } = this;
        const { viewport } = canvas;
        /** @param {Event} event */
        const frameAt = ({ target }) => (target ? canvas.frameOfBox.get(target) : undefined);
        viewport.tabIndex = 0;
        viewport.role = "application";
        viewport.ariaLabel = `Flame graph. ${FLAME_HINT}`;
        viewport.addEventListener("pointermove", (event) => readout.point(frameAt(event), event));
        viewport.addEventListener("pointerleave", (event) => readout.point(undefined, event));
        viewport.addEventListener("click", (event) => this.visit(frameAt(event)));
        viewport.addEventListener("keydown", (event) => {
            if (event.altKey || event.ctrlKey || event.metaKey) return;
            if (event.key === "Enter") this.visit(canvas.cursor);
            if (!canvas.moveCursor(event.key)) return;
            event.preventDefault();
            readout.describe(canvas.cursor);
        });
    }

    /** @param {Partial<View>} fields */
    change(fields) {
        this.go({ ...this.view, ...fields }, false);
    }

    isPlain() {
        const { view } = this;
        return !view.zoom && !view.function && !view.search && !view.widths;
    }

    /** Drops the zoom, the search, the chosen function and the choice of widths. */
    leave() {
        if (this.isPlain()) return;
        this.change(plainView(this.view.graph));
        this.canvas.viewport.focus({ preventScroll: true });
    }

    /** @param {Frame | undefined} frame */
    visit(frame) {
        if (!frame) return;
        const isFunction = frame.parent && this.data.functionNamed.has(frame.name);
        const widths = frame.total[this.canvas.side] > 0 ? this.view.widths : "";
        this.change({ zoom: frame.id, function: isFunction ? frame.name : "", widths });
    }

    visitNextMatch() {
        const frame = this.matches?.frameAfter(this.canvas.zoomed);
        const first = this.matches?.functions[0];
        if (frame) this.visit(frame);
        else if (first) this.change({ function: first.name });
    }

    /**
     * Unless the reader chose one, a side on which what they look at has any width.
     * @param {Frame} zoomed
     */
    sideFor(zoomed) {
        const asked = this.data.graph.sides.indexOf(this.view.widths);
        if (asked >= 0) return asked;
        const chosen = this.data.functionNamed.get(this.view.function) ?? zoomed;
        const isGone = zoomed.total[AFTER] === 0 || chosen.total[AFTER] === 0;
        return this.data.write.isDifferential && isGone ? BEFORE : AFTER;
    }

    /** @param {View} asked Its function may be named as the report's text names it. */
    show(asked) {
        const { canvas, data } = this;
        const view = { ...asked, ...(asked.function ? data.viewOfName(asked.function) : {}) };
        this.view = view;
        const frame = data.frames[view.zoom] ?? data.root;
        const side = this.sideFor(frame);
        canvas.chosenName = view.function;
        canvas.zoom(frame.total[side] > 0 ? frame : data.root, side);
        this.widths.selectedIndex = side;
        this.reset.disabled = this.isPlain();
        if (this.search.value !== view.search) this.search.value = view.search;
        this.readout.describe(canvas.zoomed);
        this.readout.tooltip.hidden = true;
        if (view.function) this.panel.showFunction(view);
        const query = view.search.trim();
        if (query) {
            this.found.value = "Searching…";
            this.names.find(query, (found) => this.view === view && this.showFound(found));
        } else {
            this.showFound("");
        }
    }

    /** @param {Found} found */
    showFound(found) {
        const { canvas } = this;
        if (typeof found === "string") {
            this.matches = canvas.matches = undefined;
            this.found.value = found;
        } else {
            canvas.matches = found;
            this.matches = new FlameMatches(this.data, found);
            const unseen = this.matches.unseenPhrase(canvas);
            this.found.value = `${this.matches.costPhrase()} ${unseen}`.trim();
        }
        canvas.mark();
        if (!this.view.function) this.panel.showMatches(this.view, this.matches?.functions ?? []);
    }

    /** Brings the graph into sight, and as much of the panel as fits below it. */
    reveal() {
        const { box } = this.panel;
        const { canvas } = this;
        canvas.scrollToChosen();
        const coveredPx = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
        const bottomPx = Math.max(
            box.getBoundingClientRect().bottom,
            canvas.viewport.getBoundingClientRect().bottom,
        );
        const toShowAll = bottomPx + REVEALED_GAP_PX - innerHeight;
        const toShowToolbar = this.toolbar.getBoundingClientRect().top - coveredPx;
        const toShowFrames = canvas.viewport.getBoundingClientRect().top - coveredPx;
        const isInSight = toShowAll <= 0 && toShowToolbar >= 0;
        if (!isInSight) scrollBy(0, Math.min(Math.max(toShowAll, toShowToolbar), toShowFrames));
        (box.hasChildNodes() ? box : canvas.viewport).focus({ preventScroll: true });
    }
}
