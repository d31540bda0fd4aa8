// Costs, which have a figure for each side of a comparison, and how they are written.
/* exported AFTER, BEFORE, changeOf, addCosts, counted, CostWriter */

const AFTER = 0;
const BEFORE = 1;

/** @typedef {number[]} Costs By side. A graph that is not differential has only AFTER. */

/** @param {Costs} costs */
function changeOf(costs) {
    return costs[AFTER] - costs[BEFORE];
}

/**
 * @param {Costs} sum
 * @param {Costs} costs
 */
function addCosts(sum, costs) {
    sum[AFTER] += costs[AFTER];
    sum[BEFORE] += costs[BEFORE];
}

/** @type {Intl.NumberFormat[]} By decimals. Making one takes far longer than using it. */
const numberFormats = [];

/**
 * @param {number} number
 * @param {number} decimals
 */
function grouped(number, decimals) {
    const options = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
    numberFormats[decimals] ??= new Intl.NumberFormat("en-US", options);
    return numberFormats[decimals].format(number);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
    return `${grouped(count, 0)} ${noun}${count === 1 ? "" : "s"}`;
}

class CostWriter {
    /**
     * @param {Graph} graph
     * @param {Costs} whole
     */
    constructor(graph, whole) {
        this.graph = graph;
        this.whole = whole;
        this.isDifferential = graph.sides.length > 0;
    }

    /**
     * With the tables' decimals, or two more where those would show nothing but zeros.
     * @param {number} cost
     */
    amount(cost, unit = this.graph.unit) {
        const { decimals } = this.graph;
        const isTiny = decimals > 0 && cost !== 0 && cost < 0.5 * 10 ** -decimals;
        return grouped(cost, isTiny ? decimals + 2 : decimals) + unit;
    }

    /** @param {number} change */
    change(change) {
        const { unit } = this.graph;
        const text = this.amount(Math.abs(change), unit === "%" ? " pp" : unit);
        if (!/[1-9]/.test(text)) return text;
        return (change > 0 ? "+" : "-") + text;
    }

    /** @param {number} cost */
    share(cost) {
        return `${grouped((100 * cost) / (this.whole[AFTER] || 1), 1)}%`;
    }

    /** @param {Costs} costs */
    phrase(costs) {
        const after = this.amount(costs[AFTER]);
        if (this.isDifferential) {
            return `${this.change(changeOf(costs))} (${this.amount(costs[BEFORE], "")} → ${after})`;
        }
        return this.graph.unit === "%" ? after : `${after} (${this.share(costs[AFTER])})`;
    }

    /**
     * Each side's cost, without their change.
     * @param {(side: number) => string} write
     */
    bySide(write) {
        return this.isDifferential ? `${write(BEFORE)} → ${write(AFTER)}` : write(AFTER);
    }

    /**
     * @param {Costs} low
     * @param {Costs} high
     */
    range(low, high) {
        if (this.phrase(low) === this.phrase(high)) return this.phrase(low);
        return this.bySide(
            (side) => `between ${this.amount(low[side], "")} and ${this.amount(high[side])}`,
        );
    }
}
