// The Table tab, for a map that has its table among the files.
import { html, refill } from "../common/dom.js";
import { tableOf, textOf } from "./table-text.js";
import { TableForm } from "./table.js";
import { editable } from "./text.js";
import { type Host, type Pane, errorCard } from "./widgets.js";

export function tablePane(host: Host, path: string): Pane {
    const { work } = host;
    const element = html("div");
    let form: TableForm | undefined;
    let shownBytes: Blob | undefined;
    const read = async () => {
        const { text, bytesOf } = editable(await work.ask("text", path));
        const table = tableOf(text, await work.ask("table", path));
        form?.close();
        form = new TableForm(table, {
            path,
            bytesOf,
            files: () => work.files,
            changed: () => {
                work.write([[path, (shownBytes = bytesOf(textOf(table).text))]]);
            },
            written: (files) => {
                work.write(files);
                shownBytes = work.files.get(path);
                return Promise.resolve();
            },
        });
        refill(element, form.element);
    };
    return {
        element,
        shown: () => {
            if (shownBytes !== work.files.get(path)) {
                shownBytes = work.files.get(path);
                read().catch((error: unknown) => {
                    refill(element, html("div", { class: "page" }, errorCard(error)));
                });
            }
        },
        hidden: () => {
            if (form?.isUnwritten) {
                void form.write(false).then(() => {
                    if (form?.isUnwritten) {
                        host.tell("bad", "The script is not that of the table. The Table tab says what is wrong.");
                    }
                });
            }
        },
        close: () => {
            form?.close();
        },
    };
}
