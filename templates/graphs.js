// The page's flame graphs, kept in step with its address, and the keys that work anywhere.
/* global FlameData, FlameView, addressOf, linkFunctions, plainView, readAddress */
/* exported Graphs */

class Graphs {
    constructor() {
        /** @type {string[]} */
        this.names = JSON.parse(document.getElementById("frame-names")?.textContent ?? "[]");
        this.figures = [...document.querySelectorAll("figure")].filter((figure) =>
            figure.classList.contains("flame"),
        );
        /** @type {Map<number, FlameView>} */
        this.started = new Map();

        // A graph within a closed section is not even read until that opens.
        this.figures.forEach((figure, index) => {
            const closed = figure.closest("details:not([open])");
            if (closed) closed.addEventListener("toggle", () => this.start(index));
            else this.start(index);
        });
        document.addEventListener("click", (event) => this.followLink(event));
        document.addEventListener("keydown", (event) => this.press(event));
        // A history's page has no graphs, and its address is for its charts.
        if (document.querySelector(".timeline")) return;
        addEventListener("popstate", () => this.followAddress());
        this.followAddress();
    }

    /** @param {number} index */
    start(index) {
        const figure = this.figures[index];
        if (!figure || this.started.has(index)) return;
        const graph = JSON.parse(figure.querySelector("script")?.textContent ?? "");
        const data = new FlameData(graph, this.names);
        if (!graph.isAside) linkFunctions(figure, index, data);
        this.started.set(index, new FlameView({ figure, index, data }, this.go.bind(this)));
    }

    /**
     * Opens the section around a place. All its graphs are drawn now, lest they later push the
     * place out of sight.
     * @param {Element | undefined} place
     */
    open(place) {
        const section = place?.closest("details");
        if (!section) return;
        section.open = true;
        this.figures.forEach((figure, index) => section.contains(figure) && this.start(index));
    }

    /** @param {View} view */
    show(view) {
        this.open(this.figures[view.graph]);
        this.started.get(view.graph)?.show(view);
    }

    /** The address names one graph's view, and its entry in the history keeps those of all. */
    views() {
        return [...this.started.values()]
            .filter((flame) => !flame.isPlain())
            .map((flame) => flame.view);
    }

    /**
     * @param {View} view
     * @param {boolean} isCorrection Back should pass over the view before, as it does over a key.
     */
    go(view, isCorrection) {
        this.show(view);
        const address = addressOf(view);
        const isSameStep = isCorrection || address === location.hash;
        history[isSameStep ? "replaceState" : "pushState"]({ views: this.views() }, "", address);
    }

    /** @param {View[]} views Those of the graphs that are not plain. */
    restore(views) {
        for (const [index, flame] of this.started) {
            const isNamed = views.some((view) => view.graph === index);
            if (!isNamed && !flame.isPlain()) flame.show(plainView(index));
        }
        for (const view of views) {
            const shown = this.started.get(view.graph)?.view;
            if (!shown || addressOf(shown) !== addressOf(view)) this.show(view);
        }
    }

    followAddress() {
        const view = readAddress(location.hash);
        const place = view
            ? this.figures[view.graph]
            : (document.getElementById(location.hash.slice(1)) ?? undefined);
        this.open(place);
        // The browser itself scrolls back to a step that it has shown before.
        if (history.state?.views) {
            this.restore(history.state.views);
            return;
        }
        if (view) {
            this.show(view);
            this.started.get(view.graph)?.reveal();
        } else {
            place?.scrollIntoView();
        }
        history.replaceState({ views: this.views() }, "");
    }

    /** @param {MouseEvent} event */
    followLink(event) {
        const link = event.target instanceof Element ? event.target.closest("a") : null;
        const address = link?.getAttribute("href") ?? "";
        if (!address.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
        const view = readAddress(address);
        if (!view) {
            this.open(document.getElementById(address.slice(1)) ?? undefined);
            return;
        }
        event.preventDefault();
        this.go(view, false);
        this.started.get(view.graph)?.reveal();
    }

    /** The graph that has the focus, or else the one nearest to the middle of the window. */
    nearest() {
        let nearest;
        let leastPx = Infinity;
        for (const [index, flame] of this.started) {
            const figure = this.figures[index];
            if (figure.contains(document.activeElement)) return flame;
            if (figure.closest("details:not([open])")) continue;
            const { top, bottom } = figure.getBoundingClientRect();
            const distancePx = Math.max(top - innerHeight / 2, innerHeight / 2 - bottom);
            if (distancePx < leastPx) [nearest, leastPx] = [flame, distancePx];
        }
        return nearest;
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        if (event.altKey || event.ctrlKey || event.metaKey) return;
        const isSlash = event.key === "/" && !(event.target instanceof HTMLInputElement);
        const flame = isSlash || event.key === "Escape" ? this.nearest() : undefined;
        if (!flame) return;
        event.preventDefault();
        if (isSlash) flame.search.focus();
        else flame.leave();
    }
}
