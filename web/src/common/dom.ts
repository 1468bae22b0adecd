// Makes elements. Text only ever goes in as text nodes, so nothing in a script can be markup.

export type Child = Node | string | false | null | undefined;
export type Children = (Child | Child[])[];
type Attributes = Record<string, string | number>;

function fill<T extends Element>(element: T, attributes: Attributes, children: Children): T {
    for (const [name, value] of Object.entries(attributes)) {
        element.setAttribute(name, String(value));
    }
    for (const child of children.flat()) {
        if (child) {
            element.append(child);
        }
    }
    return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    attributes: Attributes = {},
    ...children: Children
) {
    return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
    tag: Tag,
    attributes: Attributes = {},
    ...children: Children
) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Puts these in place of an element's children. */
export function refill(element: Element, ...children: Children) {
    element.replaceChildren();
    fill(element, {}, children);
}

export function button(label: Child | Child[], action: () => void, attributes: Attributes = {}) {
    const element = html("button", { type: "button", ...attributes }, label);
    element.addEventListener("click", action);
    return element;
}

export function checkbox(label: string, checked: boolean, action: (checked: boolean) => void) {
    const input = html("input", { type: "checkbox" });
    input.checked = checked;
    input.addEventListener("change", () => {
        action(input.checked);
    });
    return html("label", {}, input, label);
}

export function section(title: string, ...children: Children) {
    return html("section", {}, html("h3", {}, title), ...children);
}

export function table(headings: string[], rows: Children[]) {
    return html(
        "table",
        {},
        html(
            "tr",
            {},
            headings.map((heading) => html("th", { scope: "col" }, heading)),
        ),
        rows.map((cells) =>
            html(
                "tr",
                {},
                cells.map((cell) => html("td", {}, cell)),
            ),
        ),
    );
}

export function download(name: string, contents: BlobPart) {
    const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
    html("a", { href, download: name }).click();
}

export function saveButton(label: string, name: string, contents: () => string) {
    return button(label, () => {
        download(name, contents());
    });
}

export function copyButton(label: string, contents: () => string) {
    const tell = (news: string) => () => {
        element.textContent = news;
        setTimeout(() => {
            element.textContent = label;
        }, 1500);
    };
    const element = button(
        label,
        () => {
            navigator.clipboard.writeText(contents()).then(tell("Copied"), tell("The browser refused"));
        },
        { "aria-live": "polite" },
    );
    return element;
}

export function legend(keys: [style: string, meaning: string][]) {
    return html(
        "p",
        { class: "legend" },
        keys.map(([style, meaning]) => html("span", {}, html("i", { class: `key ${style}` }), meaning)),
    );
}

/** A link to a line of the script. Whatever shows the script follows it. */
export function lineLink(line: number, label = `line ${line}`) {
    return html("a", { href: `#line-${line}`, "data-line": line }, label);
}

/** One of the program's sentences, with `code` set off and each "line 12" a link. */
export function prose(text: string, hasLinks = true): Child[] {
    return text.split(/(`[^`]*`|\b[Ll]ine \d+(?!\d| of ))/).map((part, index) => {
        if (index % 2 === 0) {
            return part;
        }
        return part.startsWith("`")
            ? html("code", {}, part.slice(1, -1))
            : hasLinks
              ? lineLink(Number(part.slice("line ".length)), part)
              : part;
    });
}

export function paragraphs(text: string) {
    return text
        .split("\n")
        .filter((line) => line.trim())
        .map((line) => html("p", {}, prose(line.trim())));
}

export function shorten(text: string, length: number) {
    return text.length <= length ? text : `${text.slice(0, Math.max(0, Math.floor(length) - 1))}…`;
}
