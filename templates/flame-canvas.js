// Draws a flame graph's frames, callers above callees, and keeps a cursor among them.
/* global AFTER, changeOf, element */
/* exported FlameCanvas */

const ROW_PX = 20; // as in flame.css
const LETTER_PX = 7;
const NARROWEST_PX = 2;
const NARROWEST_LABELLED_PX = 24;
const SPARE_ROWS = 2;

// The deepest colour stands for at least this part of the total, so that noise stays pale.
const LEAST_FULL_CHANGE = 0.05;

/** @typedef {{frame: Frame, left: number, width: number}} Place In parts of the graph's width. */

class FlameCanvas {
    /** @param {FlameData} data */
    constructor(data) {
        this.data = data;
        this.zoomed = data.root;
        this.cursor = data.root;
        this.side = AFTER;
        this.fullChange = data.frames.reduce(
            (most, frame) => Math.max(most, Math.abs(changeOf(frame.total))),
            LEAST_FULL_CHANGE * Math.max(...data.root.total),
        );
        /** @type {Uint8Array | undefined} By name. */
        this.matches = undefined;
        this.chosenName = "";
        this.widthPx = 0;
        /** @type {Place[][]} By depth, from left to right. */
        this.rows = [];
        /** @type {Map<number, HTMLElement>} By depth. Only the rows in sight have elements. */
        this.drawnRows = new Map();
        /** @type {WeakMap<EventTarget, Frame>} */
        this.frameOfBox = new WeakMap();

        this.viewport = element("div", "viewport");
        this.canvas = element("div", "canvas");
        this.viewport.append(this.canvas);
        this.viewport.addEventListener("scroll", () => this.drawRowsInSight());
        new ResizeObserver(() => {
            // Drawing changes the height, which within this callback would count as a loop.
            if (this.canvas.clientWidth !== this.widthPx) requestAnimationFrame(() => this.draw());
        }).observe(this.canvas);
    }

    /**
     * @param {Frame} frame
     * @param {number} side
     */
    zoom(frame, side) {
        if (frame === this.zoomed && side === this.side && this.rows.length) return;
        this.zoomed = this.cursor = frame;
        this.side = side;
        this.draw((frame.depth - 3) * ROW_PX);
    }

    draw(scrollTop = this.viewport.scrollTop) {
        this.widthPx = this.canvas.clientWidth;
        this.layOut();
        this.drawnRows.clear();
        this.canvas.replaceChildren();
        this.canvas.style.height = `${this.rows.length * ROW_PX}px`;
        // Never shrinking keeps the rest of the page still while zooming.
        this.viewport.style.minHeight = `${this.viewport.offsetHeight}px`;
        this.viewport.scrollTop = scrollTop;
        this.drawRowsInSight();
    }

    layOut() {
        const whole = this.zoomed.total[this.side];
        const narrowest = NARROWEST_PX / Math.max(this.widthPx, 1);
        this.rows = [];
        for (let frame = this.zoomed.parent; frame; frame = frame.parent) {
            this.rows[frame.depth] = [{ frame, left: 0, width: 1 }];
        }
        const queue = [{ frame: this.zoomed, left: 0, width: 1 }];
        for (const place of queue) {
            (this.rows[place.frame.depth] ??= []).push(place);
            let { left } = place;
            for (const frame of place.frame.children) {
                const width = whole > 0 ? frame.total[this.side] / whole : 0;
                if (width >= narrowest) queue.push({ frame, left, width });
                left += width;
            }
        }
        if (!this.isLaidOut(this.cursor)) this.cursor = this.zoomed;
    }

    /** @param {Frame} frame */
    isLaidOut(frame) {
        return this.rows[frame.depth]?.some((place) => place.frame === frame) ?? false;
    }

    drawRowsInSight() {
        const { scrollTop, clientHeight } = this.viewport;
        const first = Math.max(Math.floor(scrollTop / ROW_PX) - SPARE_ROWS, 0);
        const end = Math.min((scrollTop + clientHeight) / ROW_PX + SPARE_ROWS, this.rows.length);
        for (const [depth, row] of this.drawnRows) {
            if (depth >= first && depth < end) continue;
            row.remove();
            this.drawnRows.delete(depth);
        }
        for (let depth = first; depth < end; depth++) {
            if (this.drawnRows.has(depth)) continue;
            const row = element("div");
            row.style.top = `${depth * ROW_PX}px`;
            row.append(...this.rows[depth].map((place) => this.makeBox(place)));
            this.drawnRows.set(depth, row);
            this.canvas.append(row);
        }
    }

    /** @param {Place} place */
    makeBox({ frame, left, width }) {
        const box = element(
            "div",
            frame.series ? `frame coloured ${frame.series.classes}` : "frame",
        );
        const widthPx = width * this.widthPx;
        box.style.cssText = `left:${100 * left}%;width:${100 * width}%`;
        if (widthPx >= NARROWEST_LABELLED_PX) box.append(element("span", "", frame.name));
        if (this.data.write.isDifferential) {
            const change = changeOf(frame.total);
            const strength = Math.abs(change) / (this.fullChange || 1);
            box.classList.add(change > 0 ? "more" : "less");
            box.style.setProperty("--strength", `${100 * strength}%`);
            const figure = strength >= 0.1 ? this.data.write.change(change) : "";
            const fitsBesideName = (frame.name.length + figure.length + 3) * LETTER_PX <= widthPx;
            if (figure && fitsBesideName) box.append(element("b", "", figure));
        }
        box.classList.toggle("caller", frame.depth < this.zoomed.depth);
        this.frameOfBox.set(box, frame);
        this.markBox(box, frame);
        return box;
    }

    /**
     * @param {Element} box
     * @param {Frame} frame
     */
    markBox(box, frame) {
        const isMatch = Boolean(frame.parent && this.matches?.[frame.nameId]);
        box.classList.toggle("match", isMatch);
        box.classList.toggle("faded", this.matches !== undefined && !isMatch);
        box.classList.toggle("chosen", frame.name === this.chosenName);
        box.classList.toggle("cursor", frame === this.cursor);
    }

    /** Shows the matches, the chosen function and the cursor, far faster than drawing anew. */
    mark() {
        for (const [depth, row] of this.drawnRows) {
            this.rows[depth].forEach(({ frame }, i) => this.markBox(row.children[i], frame));
        }
    }

    /** Scrolls to the widest frame of the chosen function, unless the graph is zoomed. */
    scrollToChosen() {
        const { viewport } = this;
        const frame = this.data.frames.find(
            (each) => each.name === this.chosenName && this.isLaidOut(each),
        );
        if (!frame || this.zoomed.parent) return;
        viewport.scrollTop = frame.depth * ROW_PX - viewport.clientHeight / 2;
        this.drawRowsInSight();
    }

    /**
     * Moves the cursor if there is a frame that way. Returns whether the key was an arrow.
     * @param {string} key
     */
    moveCursor(key) {
        const { cursor, viewport } = this;
        const row = this.rows[cursor.depth].map((place) => place.frame);
        /** @type {Record<string, Frame | undefined>} */
        const targets = {
            ArrowUp: cursor.parent,
            ArrowDown: cursor.children.find((child) => this.isLaidOut(child)),
            ArrowLeft: row[row.indexOf(cursor) - 1],
            ArrowRight: row[row.indexOf(cursor) + 1],
        };
        if (!(key in targets)) return false;
        this.cursor = targets[key] ?? cursor;
        const top = this.cursor.depth * ROW_PX;
        const leastScroll = top + ROW_PX - viewport.clientHeight;
        viewport.scrollTop = Math.min(Math.max(viewport.scrollTop, leastScroll), top);
        this.mark();
        return true;
    }
}
