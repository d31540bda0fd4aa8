// What a search found in one flame graph, and how to tell of it.
/* global counted */
/* exported FlameMatches */

// Bounds that are further apart than this ratio tell no more than the lower one does.
const WIDEST_RANGE = 1.1;

class FlameMatches {
    /**
     * @param {FlameData} data
     * @param {Uint8Array} isMatch By name.
     */
    constructor(data, isMatch) {
        this.data = data;
        this.functions = data.functions.filter((each) => isMatch[each.nameId]);
        this.frames = data.frames.filter((frame) => frame.parent && isMatch[frame.nameId]);
    }

    /** The cost in the whole profile. */
    costPhrase() {
        const { graph, write } = this.data;
        const among = graph.lacksFunctions ? " among those kept" : "";
        if (!this.functions.length) return `No function${among} matches.`;
        const { self, low, high } = this.data.costTogether(this.functions);
        const subject = counted(this.functions.length, "function") + among;
        const own = `self ${write.phrase(self)}`;
        if (!graph.hasTotals) return `${subject}: ${own}.`;
        if (high.every((cost, side) => cost <= low[side] * WIDEST_RANGE)) {
            return `${subject}: total ${write.range(low, high)}, ${own}.`;
        }
        const least = write.bySide((side) => write.amount(low[side]));
        const reason = graph.hasStacks
            ? "Frames that were left out may add to the total"
            : "Without stacks, it is unknown how much their totals overlap";
        return `${subject}: total at least ${least}, ${own}. ${reason}; choose one for its own.`;
    }

    /**
     * Why the graph shows fewer matches than there are; empty if it shows all.
     * @param {FlameCanvas} canvas
     */
    unseenPhrase({ rows, side, zoomed }) {
        const { frames, graph, root } = this.data;
        if (!this.frames.length) return this.functions.length ? "Too narrow to draw." : "";
        const isInZoom = new Uint8Array(frames.length);
        frames.forEach(({ id, parent }) => {
            isInZoom[id] = id === zoomed.id ? 1 : isInZoom[parent?.id ?? root.id];
        });
        const isDrawn = new Uint8Array(frames.length);
        rows.forEach((row) => row.forEach(({ frame }) => (isDrawn[frame.id] = 1)));
        const unseen = this.frames.filter((frame) => !isDrawn[frame.id]);
        const present = unseen.filter((frame) => frame.total[side] > 0);
        const narrow = present.filter((frame) => isInZoom[frame.id]).length;
        // Such a frame's function may be on both sides, and need not be the only match.
        const absent = unseen.filter((frame) => !(frame.total[side] > 0));
        const names = [...new Set(absent.map((frame) => frame.name))];
        const whose = names.length === 1 ? names[0] : counted(names.length, "function");
        const paths = absent.length === 1 ? "a call path" : "call paths";
        const reasons = [
            { count: present.length - narrow, text: "outside the zoom" },
            { count: narrow, text: "too narrow to draw" },
            {
                count: absent.length,
                text: `of ${whose} on ${paths} that only ${graph.sides[1 - side]} has`,
            },
        ];
        const told = reasons
            .filter(({ count }) => count)
            .map(({ count, text }) => `${counted(count, "frame")} ${text}`);
        return told.length ? `${told.join(", ")}; Enter visits each.` : "";
    }

    /**
     * @param {Frame} frame
     * @returns {Frame | undefined}
     */
    frameAfter(frame) {
        return this.frames[(this.frames.indexOf(frame) + 1) % this.frames.length];
    }
}
