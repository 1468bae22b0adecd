/* Finding one's way: definitions, references and the outline. */
#include "tools/base/words.h"
#include "tools/editor/features.h"

/* The protocol's numbers. */
enum { SYMBOL_CLASS = 5, SYMBOL_METHOD = 6 };
enum { HIGHLIGHT_READ = 2, HIGHLIGHT_WRITE = 3 };

static json_t *entities_of(const request *asked) {
    return JSON_EACH(each, asked->names.entities,
                     each->statement == ETS_NONE && entity_bears(each, asked->wanted)
                         ? document_map_location(asked->file, each->map_line)
                         : NULL);
}

/* From a block or a handler itself, the way leads on to the map's entities. */
json_t *answer_definition(request *asked) {
    if (!asked->wanted) {
        return json_array();
    }
    json_auto_t *in_map = entities_of(asked);
    json_auto_t *in_script = JSON_EACH(each, asked->names.mentions,
                                       is_declaration(each) && same_thing(each, asked->wanted)
                                           ? document_location(asked->file, each->span)
                                           : NULL);
    bool leads_to_map = is_declaration(asked->wanted) ? json_array_size(in_map) > 0
                                                      : json_array_size(in_script) == 0;
    return json_incref(leads_to_map ? in_map : in_script);
}

static json_t *as_location(document *file, const mention *named) {
    return document_location(file, named->span);
}

static json_t *as_highlight(document *file, const mention *named) {
    return json_pack("{so si}", "range", source_range(&file->source, named->span), "kind",
                     is_declaration(named) ? HIGHLIGHT_WRITE : HIGHLIGHT_READ);
}

static json_t *list_mentions(request *asked, bool with_declarations,
                             json_t *(*convert)(document *file, const mention *named)) {
    const mention *wanted = asked->wanted;
    return JSON_EACH(each, asked->names.mentions,
                     wanted && same_thing(each, wanted) &&
                             (with_declarations || !is_declaration(each))
                         ? convert(asked->file, each)
                         : NULL);
}

json_t *answer_references(request *asked) {
    const json_t *context = json_object_get(asked->parameters, "context");
    return list_mentions(asked, json_is_true(json_object_get(context, "includeDeclaration")),
                         as_location);
}

json_t *answer_highlight(request *asked) {
    return list_mentions(asked, true, as_highlight);
}

/* Editors refuse a whole outline if a name is blank, or lies outside its symbol's range. */
static json_t *new_symbol(request *asked, const char *name, int kind, ets_span whole,
                          ets_span header) {
    whole.end = whole.end > header.end ? whole.end : header.end;
    json_t *symbol = json_pack(
        "{so si}", "name", json_text(name[strspn(name, " \t\r\n")] ? name : "\"\""), "kind", kind);
    source *text = &asked->file->source;
    if (asked->client->nested_outline) {
        json_object_set_new(symbol, "range", source_range(text, whole));
        json_object_set_new(symbol, "selectionRange", source_range(text, header));
    } else {
        json_object_set_new(symbol, "location", document_location(asked->file, whole));
    }
    return symbol;
}

static json_t *handler_symbol(request *asked, const ets_handler *handler) {
    SCOPED char *name = handler_header(handler);
    bool is_event = asked->client->event_symbols && !same_name(handler->name, "trigger");
    return new_symbol(asked, name, is_event ? SYMBOL_KIND_EVENT : SYMBOL_METHOD, handler->span,
                      (ets_span){handler->name_span.start, handler->parameter_span.end});
}

json_t *answer_outline(request *asked) {
    bool nested = asked->client->nested_outline;
    json_t *outline = json_array();
    for (int index = 0; index < asked->tree->block_count; index++) {
        const ets_block *block = &asked->tree->blocks[index];
        json_t *symbol =
            new_symbol(asked, block->name, SYMBOL_CLASS, block->span, block->name_span);
        json_array_append_new(outline, symbol);
        json_t *children = nested ? json_array() : outline;
        if (nested) {
            json_object_set_new(symbol, "children", children);
        }
        for (int i = 0; i < block->handler_count; i++) {
            json_t *child = handler_symbol(asked, &asked->tree->handlers[block->first_handler + i]);
            if (!nested) {
                json_object_set_new(child, "containerName", json_text(block->name));
            }
            json_array_append_new(children, child);
        }
    }
    return outline;
}
