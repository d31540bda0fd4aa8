// A flame graph's frames, functions and calls, and the questions that can be asked of them.
/* global AFTER, BEFORE, addCosts, CostWriter */
/* exported FlameData */

/**
 * @typedef {object} Series A bucket.
 * @property {number} id
 * @property {string} name
 * @property {string} classes
 */

/**
 * @typedef {object} Graph As summarize/render/html_flame.c writes it. Lists are widest first.
 * @property {number} decimals
 * @property {string} unit
 * @property {string[]} sides The names of AFTER and BEFORE; empty unless it is differential.
 * @property {Series[]} series
 * @property {number[][]} frames Parent, name, series, then total and self cost for each side.
 * @property {number[][]} functions Name, then total and self cost for each side.
 * @property {number[][]} calls The names of caller and callee, then the cost for each side. The
 *     caller's name is empty for the stacks that begin with the callee.
 * @property {boolean} hasStacks
 * @property {boolean} hasTotals
 * @property {boolean} hasCalls
 * @property {boolean} isAside The tables of its section are of another cost.
 * @property {boolean} lacksFrames
 * @property {boolean} lacksFunctions Or calls.
 */

/**
 * @typedef {object} Frame
 * @property {number} id
 * @property {string} name
 * @property {number} nameId
 * @property {Series | undefined} series
 * @property {Frame | undefined} parent
 * @property {Frame[]} children Widest first.
 * @property {number} depth
 * @property {Costs} total
 * @property {Costs} self
 */

/**
 * @typedef {object} FunctionCost In the whole profile, whichever of its frames are kept.
 * @property {string} name
 * @property {number} nameId
 * @property {Costs} total
 * @property {Costs} self
 */

/** @typedef {{name: string, total: Costs}} CostRow */

const CUT_MARK = "...";

/** @param {number[]} figures Total and self cost for each side. */
function totalAndSelf(figures) {
    return { total: [figures[0], figures[2] ?? 0], self: [figures[1], figures[3] ?? 0] };
}

class FlameData {
    /**
     * @param {Graph} graph
     * @param {string[]} names
     */
    constructor(graph, names) {
        this.graph = graph;
        this.names = names;
        /** @type {Frame[]} Parents precede their children. */
        this.frames = [];
        const series = new Map(graph.series.map((each) => [each.id, each]));
        for (const [parentId, nameId, seriesId, ...figures] of graph.frames) {
            const parent = parentId < 0 ? undefined : this.frames[parentId];
            const { total, self } = totalAndSelf(figures);
            const frame = {
                id: this.frames.length,
                name: names[nameId],
                nameId,
                series: series.get(seriesId),
                parent,
                children: [],
                depth: parent ? parent.depth + 1 : 0,
                total,
                self,
            };
            parent?.children.push(frame);
            this.frames.push(frame);
        }
        this.root = this.frames[0];
        /** @type {FunctionCost[]} */
        this.functions = graph.functions.map(([nameId, ...figures]) => ({
            name: names[nameId],
            nameId,
            ...totalAndSelf(figures),
        }));
        this.functionNamed = new Map(this.functions.map((each) => [each.name, each]));
        this.write = new CostWriter(graph, this.root.total);
    }

    /**
     * The view of the function that a name in the report stands for, or a search where it could be
     * several. The name may be cut short, or lack its parameters or its module.
     * @param {string} text
     * @returns {Partial<View> | undefined}
     */
    viewOfName(text) {
        if (this.functionNamed.has(text)) return { function: text };
        const isCut = text.endsWith(CUT_MARK);
        const stem = isCut ? text.slice(0, -CUT_MARK.length) : text;
        const starts = isCut ? [stem] : [`${stem}(`, `${stem} in `];
        const found = this.functions.filter(({ name }) => starts.some((s) => name.startsWith(s)));
        if (found.length > 1) return { function: "", search: stem };
        return found.length ? { function: found[0].name } : undefined;
    }

    /**
     * @param {FunctionCost} chosen
     * @returns {{callers: CostRow[], callees: CostRow[]}}
     */
    neighbours({ nameId }) {
        /** @param {number} end 0 for the caller, 1 for the callee. */
        const opposite = (end) =>
            this.graph.calls
                .filter((call) => call[end] === nameId)
                .map((call) => ({
                    name: this.names[call[1 - end]],
                    total: [call[2], call[3] ?? 0],
                }));
        return { callers: opposite(1), callees: opposite(0) };
    }

    /**
     * The cost of the stacks that hold a kept frame of any of the functions, each counted once; and
     * that of the frames that were left out of the other stacks.
     * @param {FunctionCost[]} functions
     */
    costOfFrames(functions) {
        const held = [0, 0];
        const unknown = [0, 0];
        const isChosen = new Uint8Array(this.names.length);
        functions.forEach((each) => (isChosen[each.nameId] = 1));
        const isCounted = new Uint8Array(this.frames.length);
        for (const { id, nameId, parent, total, self, children } of this.frames) {
            if (parent && isChosen[nameId] && !isCounted[parent.id]) addCosts(held, total);
            if (parent) isCounted[id] = isChosen[nameId] || isCounted[parent.id];
            for (const side of isCounted[id] ? [] : [AFTER, BEFORE]) {
                const kept = children.reduce((sum, child) => sum + child.total[side], self[side]);
                unknown[side] += Math.max(total[side] - kept, 0);
            }
        }
        return { held, unknown };
    }

    /**
     * The self cost of some functions, and bounds on the cost of the stacks that hold any of them.
     * The bounds differ where frames that were left out could hold more than one.
     * @param {FunctionCost[]} functions
     */
    costTogether(functions) {
        const self = [0, 0];
        const high = [0, 0];
        functions.forEach((each) => addCosts(self, each.self));
        functions.forEach((each) => addCosts(high, each.total));
        if (functions.length === 1) return { self, low: high, high };
        const { held: low, unknown } = this.graph.hasStacks
            ? this.costOfFrames(functions)
            : { held: [0, 0], unknown: this.root.total };
        if (this.graph.hasStacks && !this.graph.lacksFrames) return { self, low, high: low };
        for (const side of [AFTER, BEFORE]) {
            const widest = functions.reduce((most, each) => Math.max(most, each.total[side]), 0);
            high[side] = Math.min(high[side], low[side] + unknown[side], this.root.total[side]);
            low[side] = Math.min(Math.max(low[side], self[side], widest), high[side]);
        }
        return { self, low, high };
    }
}
