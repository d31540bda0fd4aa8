// Draws a flame graph, callers above callees, and answers the pointer and the keyboard.
/* global readFrames, findFrames, formatCost, formatChange, frameChange, AFTER, BEFORE, element */
/* exported FlameView */

const ROW_PX = 20; // as in page.css
const NARROWEST_PX = 1.5;
const NARROWEST_LABELLED_PX = 24;
const HINT = "Click a frame to zoom. Arrow keys move, Enter zooms, Escape resets, / searches.";

// The deepest colour stands for at least this part of the total, so that noise stays pale.
const LEAST_FULL_CHANGE = 0.05;

const PERCENT = { decimals: 1, unit: "%" };

class FlameView {
    /**
     * @param {HTMLElement} figure
     * @param {Graph} graph
     * @param {string[]} names
     */
    constructor(figure, graph, names) {
        this.graph = graph;
        this.isDifferential = graph.sides.length > 0;
        this.frames = readFrames(graph, names);
        this.root = this.frames[0];
        this.zoomed = this.root;
        this.cursor = this.root;
        this.side = this.isDifferential && this.root.total[AFTER] === 0 ? BEFORE : AFTER;
        this.fullChange = this.frames.reduce(
            (most, frame) => Math.max(most, Math.abs(frameChange(frame.total))),
            LEAST_FULL_CHANGE * Math.max(...this.root.total),
        );
        /** @type {Set<Frame> | undefined} */
        this.matches = undefined;
        /** @type {Map<Frame, HTMLElement>} Each row from left to right. */
        this.boxes = new Map();
        /** @type {WeakMap<EventTarget, Frame>} */
        this.frameOfBox = new WeakMap();

        this.search = element("input");
        this.found = element("output", "found");
        this.reset = element("button", "", "Reset zoom");
        this.viewport = element("div", "viewport");
        this.canvas = element("div", "canvas");
        this.detail = element("output", "detail");
        this.viewport.append(this.canvas);
        figure.prepend(this.makeToolbar(), this.viewport, this.detail, this.makeLegend());
        this.listen();
        this.describe(undefined);
    }

    makeToolbar() {
        this.search.type = "search";
        this.search.placeholder = "Search: text or /regex/";
        this.search.ariaLabel = "Search the flame graph";
        const toolbar = element("div", "toolbar");
        toolbar.append(this.search, this.found);
        if (this.isDifferential) {
            const choice = element("select");
            choice.append(...this.graph.sides.map((name) => element("option", "", name)));
            choice.selectedIndex = this.side;
            choice.addEventListener("change", () => {
                this.side = choice.selectedIndex;
                this.zoom(this.zoomed.total[this.side] > 0 ? this.zoomed : this.root);
            });
            const label = element("label", "", "Widths of ");
            label.append(choice);
            toolbar.append(label);
        }
        toolbar.append(this.reset);
        return toolbar;
    }

    makeLegend() {
        const legend = element("div", "legend");
        if (this.isDifferential) {
            const less = element("span", "", formatChange(-this.fullChange, this.graph));
            const more = element("span", "", formatChange(this.fullChange, this.graph));
            legend.append(less, element("i", "ramp"), more);
        }
        const used = new Set(this.frames.map((frame) => frame.series));
        for (const series of this.graph.series.filter((each) => used.has(each))) {
            const entry = element("span");
            entry.append(element("i", series.classes), series.name);
            legend.append(entry);
        }
        return legend;
    }

    listen() {
        const { viewport, canvas, search } = this;
        /** @param {Event} event */
        const frameAt = (event) => (event.target ? this.frameOfBox.get(event.target) : undefined);
        viewport.tabIndex = 0;
        viewport.role = "application";
        viewport.ariaLabel = `Flame graph. ${HINT}`;
        viewport.addEventListener("keydown", (event) => this.press(event));
        viewport.addEventListener("focus", () => this.describe(this.cursor));
        viewport.addEventListener("pointerleave", () => this.describeZoomed());
        canvas.addEventListener("pointermove", (event) => this.describe(frameAt(event)));
        canvas.addEventListener("click", (event) => this.zoom(frameAt(event) ?? this.zoomed));
        this.reset.addEventListener("click", () => {
            this.zoom(this.root);
            viewport.focus();
        });
        search.addEventListener("input", () => this.find());
        search.addEventListener("keydown", (event) => {
            if (event.key === "Enter") this.zoomToNextMatch();
        });
        let width = 0;
        new ResizeObserver(() => {
            // Drawing changes the height, which within this callback would count as a loop.
            if (canvas.clientWidth !== width) requestAnimationFrame(() => this.draw());
            width = canvas.clientWidth;
        }).observe(canvas);
    }

    draw() {
        const whole = this.zoomed.total[this.side];
        const narrowest = NARROWEST_PX / Math.max(this.canvas.clientWidth, 1);
        const pixels = this.canvas.clientWidth;
        this.boxes.clear();
        for (let frame = this.zoomed.parent; frame; frame = frame.parent) {
            this.makeBox(frame, 0, 1, true).classList.add("caller");
        }
        const queue = [{ frame: this.zoomed, left: 0, width: 1 }];
        for (const { frame, left, width } of queue) {
            this.makeBox(frame, left, width, width * pixels >= NARROWEST_LABELLED_PX);
            let start = left;
            for (const child of frame.children) {
                const part = whole > 0 ? child.total[this.side] / whole : 0;
                if (part >= narrowest) queue.push({ frame: child, left: start, width: part });
                start += part;
            }
        }
        const boxes = document.createDocumentFragment();
        this.boxes.forEach((box) => boxes.append(box));
        this.canvas.replaceChildren(boxes);
        this.canvas.style.height = `${(queue[queue.length - 1].frame.depth + 1) * ROW_PX}px`;
        // Never shrinking keeps the rest of the page still while zooming.
        this.viewport.style.minHeight = `${this.viewport.offsetHeight}px`;
        this.reset.disabled = this.zoomed === this.root;
        this.cursor = this.boxes.has(this.cursor) ? this.cursor : this.zoomed;
        this.boxes.get(this.cursor)?.classList.add("cursor");
    }

    /**
     * @param {Frame} frame
     * @param {number} left As a part of the graph's width, like `width`.
     * @param {number} width
     * @param {boolean} isLabelled
     */
    makeBox(frame, left, width, isLabelled) {
        const box = element("div", frame.series?.classes ?? "");
        box.style.cssText = `left:${100 * left}%;width:${100 * width}%;top:${frame.depth * ROW_PX}px`;
        if (isLabelled) box.append(element("span", "", frame.name));
        if (this.isDifferential) {
            const change = frameChange(frame.total);
            box.className = change > 0 ? "more" : "less";
            const strength = Math.abs(change) / (this.fullChange || 1);
            box.style.setProperty("--strength", `${100 * strength}%`);
            if (isLabelled && strength >= 0.1) {
                box.append(element("b", "", formatChange(change, this.graph)));
            }
        }
        if (this.matches) box.classList.add(this.matches.has(frame) ? "match" : "faded");
        this.boxes.set(frame, box);
        this.frameOfBox.set(box, frame);
        return box;
    }

    /** @param {Frame} frame */
    zoom(frame) {
        this.zoomed = this.cursor = frame;
        this.draw();
        this.viewport.scrollTop = (frame.depth - 3) * ROW_PX;
        this.describeZoomed();
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        const { cursor } = this;
        const row = [...this.boxes.keys()].filter((frame) => frame.depth === cursor.depth);
        /** @type {Record<string, (() => void) | undefined>} */
        const actions = {
            ArrowUp: () => this.move(cursor.parent),
            ArrowDown: () => this.move(cursor.children.find((child) => this.boxes.has(child))),
            ArrowLeft: () => this.move(row[row.indexOf(cursor) - 1]),
            ArrowRight: () => this.move(row[row.indexOf(cursor) + 1]),
            Enter: () => this.zoom(cursor),
            Escape: () => this.zoom(this.root),
            "/": () => this.search.focus(),
        };
        const action = actions[event.key];
        if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        action();
    }

    /** @param {Frame | undefined} frame */
    move(frame) {
        const box = frame && this.boxes.get(frame);
        if (!frame || !box) return;
        this.boxes.get(this.cursor)?.classList.remove("cursor");
        this.cursor = frame;
        box.classList.add("cursor");
        box.scrollIntoView({ block: "nearest" });
        this.describe(frame);
    }

    find() {
        this.matches = undefined;
        this.found.value = "";
        try {
            if (this.search.value) {
                const { matches, total } = findFrames(this.frames, this.search.value);
                this.matches = matches;
                this.found.value = this.matchPhrase(matches.size, total);
            }
        } catch (error) {
            if (!(error instanceof SyntaxError)) throw error;
            this.found.value = "Not a valid regular expression";
        }
        this.draw();
    }

    /**
     * @param {number} count
     * @param {number[]} total
     */
    matchPhrase(count, total) {
        const among = this.graph.isPruned ? " among those kept" : "";
        if (count === 0) return `No frame${among} matches`;
        return `${count} frame${count === 1 ? "" : "s"}${among}: ${this.costPhrase(total)}`;
    }

    zoomToNextMatch() {
        const matches = [...(this.matches ?? [])].filter((frame) => frame.total[this.side] > 0);
        if (matches.length) this.zoom(matches[(matches.indexOf(this.zoomed) + 1) % matches.length]);
    }

    /** @param {number[]} costs By side. */
    costPhrase(costs) {
        const { graph } = this;
        const after = formatCost(costs[AFTER], graph);
        if (this.isDifferential) {
            const before = formatCost(costs[BEFORE], { ...graph, unit: "" });
            return `${formatChange(frameChange(costs), graph)} (${before} → ${after})`;
        }
        const share = formatCost((100 * costs[AFTER]) / (this.root.total[AFTER] || 1), PERCENT);
        return graph.unit === "%" ? after : `${after} (${share})`;
    }

    describeZoomed() {
        this.describe(this.zoomed === this.root ? undefined : this.zoomed);
    }

    /** @param {Frame | undefined} frame */
    describe(frame) {
        const shown = frame ?? this.root;
        const figures = [`Total ${this.costPhrase(shown.total)}`];
        if (shown.parent) figures.push(`self ${this.costPhrase(shown.self)}`);
        if (shown.series) figures.push(shown.series.name);
        const first = frame ? element("code", "", frame.name) : element("span", "hint", HINT);
        const second = element("span", "", figures.join(" · "));
        // Screen readers announce every change.
        if (this.detail.textContent !== `${first.textContent}${second.textContent}`) {
            this.detail.replaceChildren(first, second);
        }
    }
}
