/* Help on the word under the pointer: `explain`'s page for an action or an event, and for a name,
 * what bears it in the script and in the map. */
#include "tools/editor/accum_uses.h"
#include "tools/editor/features.h"
#include "tools/editor/place.h"
#include "tools/output/reference.h"

enum { MAX_QUOTED_LINES = 16, MAX_QUOTED_BYTES = 2000, MAX_LISTED = 6 };

/* Users' text stays text inside a fence that is longer than any run of backticks in it. */
static void add_listing(page *out, const char *language, const char *text) {
    SCOPED text_buffer fence = {0};
    text_add(&fence, out->markdown ? "```" : "");
    while (out->markdown && strstr(text, fence.bytes)) {
        text_add(&fence, "`");
    }
    if (out->markdown) {
        text_printf(&out->text, "%s%s\n%s\n%s\n\n", fence.bytes, language, text, fence.bytes);
    } else {
        text_printf(&out->text, "%s\n\n", text);
    }
}

/* Goes up over the `//` lines right above an offset, which say what stands there. */
static uint32_t start_of_comment(source *text, uint32_t offset) {
    ets_span line = source_indentation(text, offset);
    for (int taken = 0; line.end == offset && line.start > 0 && taken < MAX_LISTED; taken++) {
        line = source_indentation(text, line.start - 1);
        offset = has_prefix(text->text.bytes + line.end, "//") ? line.end : offset;
    }
    return offset;
}

/* The first lines of a block, a handler or a `create`, moved left to the margin. */
static void quote_declaration(page *out, source *text, ets_span span) {
    ets_span margin = source_indentation(text, span.start);
    SCOPED text_buffer quoted = {0};
    size_t at = start_of_comment(text, span.start);
    for (int count = 0; at < span.end && count < MAX_QUOTED_LINES; count++) {
        const char *line = text->text.bytes + at;
        size_t length = strcspn(line, "\r\n");
        length = length < span.end - at ? length : span.end - at;
        if (quoted.length + length > MAX_QUOTED_BYTES) {
            break;
        }
        text_printf(&quoted, "%s%.*s", count > 0 ? "\n" : "", (int)length, line);
        at += length + strspn(line + length, "\r\n");
        size_t blanks = strspn(text->text.bytes + at, " \t");
        at += blanks < margin.end - margin.start ? blanks : margin.end - margin.start;
    }
    text_add(&quoted, at < span.end ? "\n..." : "");
    add_listing(out, "etscript", quoted.bytes);
}

static void add_key(text_buffer *text, const char *key, const char *value) {
    if (value) {
        text_printf(text, "  %s \"%s\"", key, value);
    }
}

static void list_entities(page *out, const document *file, const name_index *names,
                          const mention *wanted) {
    SCOPED text_buffer list = {0};
    int count = 0;
    FOR_EACH (entity, names->entities) {
        if (entity->statement == ETS_NONE && entity_bears(entity, wanted) &&
            ++count <= MAX_LISTED) {
            text_printf(&list, "\n%s", entity->classname);
            add_key(&list, "scriptname", entity->scriptname);
            add_key(&list, "targetname", entity->targetname);
            add_key(&list, "target", entity->target);
        }
    }
    if (count > MAX_LISTED) {
        text_printf(&list, "\nand %d more", count - MAX_LISTED);
    }
    if (count > 0) {
        SCOPED char *whole = format_text("In %s:%s", document_map_name(file), list.bytes);
        add_listing(out, "text", whole);
    }
}

static void describe_name(page *out, request *asked) {
    const mention *wanted = asked->wanted;
    if (wanted) {
        list_entities(out, asked->file, &asked->names, wanted);
    }
    int room = wanted && !is_declaration(wanted) ? MAX_LISTED : 0;
    for (size_t i = 0; room > 0 && i < asked->names.mentions.count; i++) {
        const mention *named = &asked->names.mentions.items[i];
        if (is_declaration(named) && same_thing(named, wanted)) {
            quote_declaration(out, &asked->file->source, named->declared);
            room--;
        }
    }
}

static void describe_word(page *out, const tree_place *place) {
    bool is_header = place->kind == AT_EVENT || place->kind == AT_EVENT_PARAMETER;
    if (is_header && place->handler->event) {
        describe_event(out, place->handler->event);
    } else if (place->kind >= AT_ACTION && place->statement->action) {
        describe_action(out, place->statement->action);
    }
}

json_t *answer_hover(request *asked) {
    tree_place place = place_at(asked->tree, asked->cursor);
    if (place.kind == AT_NOTHING) {
        return NULL;
    }
    page out = {.markdown = asked->client->markdown_hover};
    describe_name(&out, asked);
    SCOPED char *accum = describe_accum_at(asked->file->script, &place);
    if (accum) {
        add_listing(&out, "text", accum);
    }
    if (out.text.length == 0 || place.kind == AT_ACTION) {
        describe_word(&out, &place);
    }
    SCOPED char *text = out.text.bytes;
    return !text ? NULL
                 : json_pack("{s{ss so} so}", "contents", "kind",
                             out.markdown ? "markdown" : "plaintext", "value", json_text(text),
                             "range", source_range(&asked->file->source, place.span));
}
