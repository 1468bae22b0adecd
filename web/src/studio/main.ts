// Starts the studio, and listens for what concerns the whole page.
import { dropped } from "./opening.js";
import { lastShelved } from "./shelf.js";
import { Studio } from "./studio.js";

const studio = new Studio();
document.body.append(...studio.elements);

function hasFiles({ dataTransfer }: DragEvent) {
    return dataTransfer?.types.includes("Files") ?? false;
}

addEventListener("dragover", (event) => {
    if (hasFiles(event)) {
        event.preventDefault();
        document.body.classList.add("dropping");
    }
});
addEventListener("dragleave", () => {
    document.body.classList.remove("dropping");
});
// Before an editor can take the file for text to put in.
addEventListener(
    "drop",
    (event) => {
        document.body.classList.remove("dropping");
        if (event.dataTransfer && hasFiles(event)) {
            event.preventDefault();
            event.stopPropagation();
            document.querySelector("dialog")?.close();
            studio.attempt(dropped(event.dataTransfer).then((files) => studio.take(files)));
        }
    },
    { capture: true },
);

addEventListener("click", (event) => {
    if (event.target instanceof HTMLAnchorElement && event.target.dataset.line && !event.defaultPrevented) {
        event.preventDefault();
        studio.showLine(Number(event.target.dataset.line));
    }
});
addEventListener("keydown", (event) => {
    if ((event.ctrlKey || event.metaKey) && event.key === "s") {
        event.preventDefault();
        studio.offerDownloads();
    }
});
addEventListener("beforeunload", (event) => {
    if (studio.hasUnkeptWork) {
        event.preventDefault();
    }
});

const last = await lastShelved().catch(() => undefined);
if (last) {
    studio.attempt(studio.resume(last));
} else {
    studio.showStart();
}
