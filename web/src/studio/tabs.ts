// A row of tabs, which the arrow keys move through.
import { type Child, button, html } from "../common/dom.js";

export class Tabs {
    readonly bar;
    readonly stage = html("div", { class: "tab-stage", role: "tabpanel" });
    readonly element;
    current = 0;
    private readonly buttons;

    /** `changed` is called once a tab's contents are in place. */
    constructor(
        label: string,
        private readonly tabs: [label: Child | Child[], contents: Element][],
        private readonly changed?: (index: number, former: number) => void,
        first = 0,
    ) {
        this.buttons = tabs.map(([text], index) =>
            button(
                text,
                () => {
                    this.show(index);
                },
                { role: "tab" },
            ),
        );
        this.bar = html("div", { class: "tab-bar", role: "tablist", "aria-label": label }, this.buttons);
        this.element = html("div", { class: "tabbed" }, this.bar, this.stage);
        this.bar.addEventListener("keydown", ({ key }) => {
            const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
            if (step) {
                this.show((this.current + step + tabs.length) % tabs.length);
                this.buttons[this.current].focus();
            }
        });
        this.place(first);
    }

    show(index: number) {
        const former = this.current;
        if (index !== former) {
            this.place(index);
            this.changed?.(index, former);
        }
    }

    private place(index: number) {
        const [, contents] = this.tabs[index];
        this.current = index;
        this.buttons.forEach((each, place) => {
            each.setAttribute("aria-selected", String(place === index));
            each.tabIndex = place === index ? 0 : -1;
        });
        this.stage.setAttribute("aria-label", this.buttons[index].textContent);
        this.stage.replaceChildren(contents);
    }
}
