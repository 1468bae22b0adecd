// Makes elements. Text only ever goes in as text nodes, so nothing in a script can be markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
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

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
    const element = html("button", { type: "button", ...attributes }, label);
    element.addEventListener("click", action);
    return element;
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} action
 */
export function checkbox(label, checked, action) {
    const input = html("input", { type: "checkbox" });
    input.checked = checked;
    input.addEventListener("change", () => { action(input.checked); });
    return html("label", {}, input, label);
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function section(title, ...children) {
    return html("section", {}, html("h3", {}, title), ...children);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {() => string} contents
 */
export function saveButton(label, name, contents) {
    return button(label, () => {
        const href = URL.createObjectURL(new Blob([contents()], { type: "application/octet-stream" }));
        html("a", { href, download: name }).click();
    });
}

/** @param {[style: string, meaning: string][]} keys */
export function legend(keys) {
    return html("p", { class: "legend" }, keys.map(([style, meaning]) =>
        html("span", {}, html("i", { class: `key ${style}` }), meaning)));
}

/**
 * A link to a line of the source. main.js follows it.
 * @param {number} line
 * @param {string} label
 */
export function lineLink(line, label = `line ${line}`) {
    return html("a", { href: `#line-${line}`, "data-line": line }, label);
}

/**
 * One of the program's sentences, with `code` set off and each "line 12" a link.
 * @param {string} text
 * @returns {Child[]}
 */
export function prose(text) {
    return text.split(/(`[^`]*`|\b[Ll]ine \d+(?!\d| of ))/).map((part, index) => {
        if (index % 2 === 0) {
            return part;
        }
        return part.startsWith("`")
            ? html("code", {}, part.slice(1, -1))
            : lineLink(Number(part.slice("line ".length)), part);
    });
}

/** @param {string} text */
export function paragraphs(text) {
    return text.split("\n").filter((line) => line.trim()).map((line) => html("p", {}, prose(line.trim())));
}

/**
 * @param {string} text
 * @param {number} length
 */
export function shorten(text, length) {
    return text.length <= length ? text : `${text.slice(0, Math.max(0, Math.floor(length) - 1))}…`;
}
