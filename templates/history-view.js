// Lets a commit be picked on a history's chart, with the pointer or the keyboard.
/* global element */
/* exported TimelineView */

/**
 * The names that the address knows points by. A commit's second snapshot is "1a2b3c (2)".
 * @param {HTMLElement[]} points
 */
function commitsOf(points) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    return points.map(({ title }) => {
        const [name] = title.split(": ");
        const count = (counts.get(name) ?? 0) + 1;
        counts.set(name, count);
        return count > 1 ? `${name} (${count})` : name;
    });
}

class TimelineView {
    /**
     * @param {HTMLElement} plot
     * @param {(view: TimelineView, commit: string, isCorrection: boolean) => void} go
     */
    constructor(plot, go) {
        this.plot = plot;
        this.go = go;
        this.points = [...plot.querySelectorAll("i")];
        this.commits = commitsOf(this.points);
        /** @type {string | undefined} */
        this.firstPick = this.commits[this.points.findIndex((each) => "firstPick" in each.dataset)];
        this.spans = [...plot.querySelectorAll("b")].map((band) => ({
            first: Number(band.dataset.first),
            last: Number(band.dataset.last),
            text: band.textContent,
        }));
        this.cursor = element("span", "cursor");
        this.readout = element("p", "readout");
        this.picked = 0;
        plot.append(this.cursor);
        plot.parentElement?.append(this.readout);
        plot.tabIndex = 0;
        plot.role = "slider";
        plot.ariaLabel = "Commit. The arrow keys move by one, and Page Up and Page Down by change";
        plot.ariaValueMin = "1";
        plot.ariaValueMax = String(this.points.length);
        plot.ariaValueNow = "1";
        plot.addEventListener("pointerdown", (event) => this.point(event));
        plot.addEventListener("pointermove", (event) => event.buttons && this.point(event));
        plot.addEventListener("keydown", (event) => this.press(event));
    }

    /** @param {string} commit */
    show(commit) {
        const index = this.commits.indexOf(commit);
        this.points[this.picked].classList.remove("picked");
        this.cursor.hidden = index < 0;
        if (index < 0) {
            this.tell([element("span", "", `This series has no commit ${commit}.`)]);
            return;
        }
        this.picked = index;
        const point = this.points[index];
        point.classList.add("picked");
        this.cursor.style.left = point.style.left;
        const changes = this.spans
            .filter((span) => span.first <= index && index <= span.last)
            .map((span) => element("span", "", `Part of ${span.text}`));
        const notes = [...point.children].map((note) => note.cloneNode(true));
        this.tell([element("span", "", point.title), ...changes, ...notes]);
        this.plot.ariaValueNow = String(index + 1);
    }

    /** @param {Node[]} lines */
    tell(lines) {
        this.readout.replaceChildren(...lines);
        this.plot.ariaValueText = lines.map((line) => line.textContent).join("; ");
    }

    /**
     * @param {number} index
     * @param {boolean} isCorrection
     */
    pick(index, isCorrection) {
        const commit = this.commits[Math.max(0, Math.min(index, this.points.length - 1))];
        this.go(this, commit, isCorrection);
    }

    /** @param {PointerEvent} event */
    point({ clientX, type }) {
        const box = this.plot.getBoundingClientRect();
        const index = Math.floor(((clientX - box.left) / box.width) * this.points.length);
        this.pick(index, type === "pointermove");
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        const last = this.points.length - 1;
        const starts = this.spans.map((span) => span.first);
        /** @type {Record<string, number>} */
        const targets = {
            ArrowLeft: this.picked - 1,
            ArrowDown: this.picked - 1,
            ArrowRight: this.picked + 1,
            ArrowUp: this.picked + 1,
            Home: 0,
            End: last,
            PageDown: Math.max(0, ...starts.filter((start) => start < this.picked)),
            PageUp: Math.min(last, ...starts.filter((start) => start > this.picked)),
        };
        if (!(event.key in targets) || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        this.pick(targets[event.key], event.repeat);
    }
}
