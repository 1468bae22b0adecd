#include "tools/editor/abilities.h"

/* The value at a path such as "hover.contentFormat", or NULL. */
static const json_t *value_at(const json_t *object, const char *path) {
    size_t length = strcspn(path, ".");
    const json_t *value = json_object_getn(object, path, length);
    return path[length] ? value_at(value, path + length + 1) : value;
}

static bool is_true_at(const json_t *object, const char *path) {
    return json_is_true(value_at(object, path));
}

/* It releases `wanted`. */
static bool is_listed_at(const json_t *object, const char *path, json_t *wanted) {
    const json_t *list = value_at(object, path);
    bool is_listed = false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        is_listed |= json_equal(json_array_get(list, i), wanted);
    }
    json_decref(wanted);
    return is_listed;
}

client_abilities read_abilities(const json_t *declared) {
    const json_t *text = value_at(declared, "textDocument");
    const json_t *preferred_format = json_array_get(value_at(text, "hover.contentFormat"), 0);
    const json_t *literals = value_at(text, "codeAction.codeActionLiteralSupport");
    return (client_abilities){
        .markdown_hover = same_name(json_string_value(preferred_format), "markdown"),
        .snippets = is_true_at(text, "completion.completionItem.snippetSupport"),
        .nested_outline = is_true_at(text, "documentSymbol.hierarchicalDocumentSymbolSupport"),
        .related_places = is_true_at(text, "publishDiagnostics.relatedInformation"),
        .watched_files =
            is_true_at(declared, "workspace.didChangeWatchedFiles.dynamicRegistration"),
        .diagnostic_versions = is_true_at(text, "publishDiagnostics.versionSupport"),
        .prepared_rename = is_true_at(text, "rename.prepareSupport"),
        .code_actions = json_is_object(literals),
        .quick_fix_kind =
            is_listed_at(literals, "codeActionKind.valueSet", json_string("quickfix")),
        .preferred_fixes = is_true_at(text, "codeAction.isPreferredSupport"),
        .event_items = is_listed_at(text, "completion.completionItemKind.valueSet",
                                    json_integer(ITEM_KIND_EVENT)),
        .event_symbols = is_listed_at(text, "documentSymbol.symbolKind.valueSet",
                                      json_integer(SYMBOL_KIND_EVENT)),
    };
}
