// A history's charts, which all show one picked commit, kept in step with the page's address.
/* global TimelineView */
/* exported Timelines */

class Timelines {
    constructor() {
        /** @type {NodeListOf<HTMLElement>} */
        const plots = document.querySelectorAll(".timeline .plot");
        this.views = [...plots].map((plot) => new TimelineView(plot, this.go.bind(this)));
        if (!this.views.length) return;
        const leading = this.views.find((view) => view.firstPick);
        this.firstPick = leading?.firstPick ?? this.views[0].commits.at(-1) ?? "";
        this.picked = "";
        addEventListener("popstate", () => this.followAddress());
        const isShared = !history.state;
        this.followAddress();
        const chart = Number(new URLSearchParams(location.hash.slice(1)).get("chart") ?? NaN);
        if (isShared) this.views[chart]?.plot.scrollIntoView();
    }

    /** @param {string} commit */
    show(commit) {
        this.picked = commit;
        this.views.forEach((view) => view.show(commit));
    }

    /**
     * @param {TimelineView} view
     * @param {string} commit
     * @param {boolean} isCorrection Back should pass over the pick before, as within a drag.
     */
    go(view, commit, isCorrection) {
        if (commit === this.picked) return;
        // The readouts above may change their height, and the chart must stay under the pointer.
        const { top } = view.plot.getBoundingClientRect();
        this.show(commit);
        scrollBy(0, view.plot.getBoundingClientRect().top - top);
        const fields = new URLSearchParams({ chart: String(this.views.indexOf(view)), commit });
        history[isCorrection ? "replaceState" : "pushState"]({ commit }, "", `#${fields}`);
    }

    /** An address without a commit, such as one of the contents bar, keeps the pick. */
    followAddress() {
        const asked = new URLSearchParams(location.hash.slice(1)).get("commit");
        const commit = asked ?? history.state?.commit ?? (this.picked || this.firstPick);
        this.show(commit);
        history.replaceState({ commit }, "");
    }
}
