// The dialog for the game or mod, and a server's settings.
import { html } from "../common/dom.js";
import { field, openDialog, select } from "./widgets.js";
import type { Work } from "./work.js";

export function askForSettings(work: Work, attempt: (job: Promise<void>) => void) {
    const { settings } = work.progress;
    const change = (changed: Partial<typeof settings>) => {
        attempt(work.changeSettings({ ...work.progress.settings, ...changed }));
    };
    openDialog(
        "The game",
        "",
        html(
            "div",
            { class: "stack" },
            field(
                "Game or mod",
                select(
                    [
                        ["", "as the folder says, or else ET: Legacy"],
                        ...work.listing.dialects.map(({ word, title }): [string, string] => [word, title]),
                    ],
                    settings.dialect,
                    (dialect) => {
                        change({ dialect });
                    },
                ),
            ),
            field(
                "Settings from",
                select(
                    [
                        ["", "no config"],
                        ...work.pathsEndingIn("cfg config").map((path): [string, string] => [path, path]),
                    ],
                    settings.config,
                    (config) => {
                        change({ config });
                    },
                ),
            ),
            html("p", { class: "faint" }, "To use a server's .cfg or a league's .config, drop it on the page first."),
        ),
    );
}
