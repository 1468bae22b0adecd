/* What can be done about the findings on the lines that the editor asks about. */
#include "tools/editor/features.h"
#include "tools/editor/place.h"

/* More than any menu has room for. */
enum { MAX_FINDINGS_TO_MEND = 20 };

typedef struct {
    request *asked;
    source *text;
    const ets_finding *finding;
    json_t *actions;
} fix_finder;

/* Takes over the title and the edits. */
static json_t *add_action(fix_finder *self, char *title, json_t *edits) {
    document *file = self->asked->file;
    json_t *action =
        json_pack("{so ss* s[o] s{s{so}}}", "title", json_taken(title), "kind",
                  self->asked->client->quick_fix_kind ? "quickfix" : NULL, "diagnostics",
                  diagnostic_of(self->asked->client, file, self->finding), "edit", "changes",
                  file->uri, edits);
    json_array_append_new(self->actions, action);

    return action;
}

static void add_insertion(fix_finder *self, char *title, uint32_t offset, char *inserted) {
    add_action(self, title,
               json_pack("[o]", source_edit(self->text, (ets_span){offset, offset}, inserted)));
    free(inserted);
}

static char *text_of(const source *text, ets_span span) {
    return copy_bytes(text->text.bytes + span.start, span.end - span.start);
}

static char *title_of_fix(const source *text, const ets_diagnostic *found) {
    const char *words = found->fix + strspn(found->fix, " \t\r\n");
    int shown = (int)strcspn(words, "\r\n");
    ets_span old = found->fix_span;
    if (old.start < old.end && shown == 0) {
        const char *removed = text->text.bytes + old.start;
        size_t length = strcspn(removed, "\r\n");
        return format_text("Remove '%.*s'",
                           (int)(length < old.end - old.start ? length : old.end - old.start),
                           removed);
    }
    return shown == 0 ? copy_text("Break the line here")
                      : format_text("%s '%.*s'", old.start < old.end ? "Change to" : "Insert",
                                    shown, words);
}

static bool has_same_fix(const source *text, const ets_diagnostic *a, const ets_diagnostic *b) {
    size_t length = a->fix_span.end - a->fix_span.start;
    return b->fix && strcmp(a->fix, b->fix) == 0 && strcmp(a->code, b->code) == 0 && length > 0 &&
           length == b->fix_span.end - b->fix_span.start &&
           memcmp(text->text.bytes + a->fix_span.start, text->text.bytes + b->fix_span.start,
                  length) == 0;
}

static void offer_fix(fix_finder *self) {
    const ets_diagnostic *found = &self->finding->diagnostic;
    SCOPED char *title = title_of_fix(self->text, found);
    json_t *one = json_pack("[o]", source_edit(self->text, found->fix_span, found->fix));
    json_t *action = add_action(self, copy_text(title), one);
    if (self->asked->client->preferred_fixes) {
        json_object_set_new(action, "isPreferred", json_true());
    }

    const ets_findings *findings = self->asked->file->findings;
    json_auto_t *all = json_array();
    uint32_t edited_to = 0;
    for (int i = 0; i < findings->count; i++) {
        const ets_diagnostic *other = &findings->items[i].diagnostic;
        if (has_same_fix(self->text, found, other) && other->fix_span.start >= edited_to) {
            json_array_append_new(all, source_edit(self->text, other->fix_span, other->fix));
            edited_to = other->fix_span.end;
        }
    }
    if (json_array_size(all) > 1) {
        add_action(self, format_text("%s in all %zu places", title, json_array_size(all)),
                   json_incref(all));
    }
}

/* For a call of a handler that its block lacks. The new one is indented as the block's first. */
static void offer_handler(fix_finder *self) {
    const ets_tree *tree = self->asked->tree;
    tree_place place = place_at(tree, self->finding->diagnostic.span.start);
    if (place.kind != AT_ARGUMENT || place.statement->callee != ETS_NONE ||
        place.statement->arguments[place.argument].kind != ETS_ARG_TRIGGER_NAME) {
        return;
    }
    const char *owner = trigger_owner(tree, place.statement, place.argument);
    int index = owner ? ets_script_find_block(self->asked->file->script, owner) : ETS_NONE;
    if (index == ETS_NONE || tree->text[tree->blocks[index].span.end - 1] != '}') {
        return;
    }
    const ets_block *block = &tree->blocks[index];
    uint32_t brace = block->span.end - 1;
    ets_span before_brace = source_indentation(self->text, brace);
    bool has_own_line = before_brace.end == brace;
    SCOPED char *name = text_of(self->text, place.span);
    SCOPED char *indent =
        block->handler_count == 0
            ? copy_text("\t")
            : text_of(self->text, source_indentation(
                                      self->text, tree->handlers[block->first_handler].span.start));
    add_insertion(self, format_text("Add 'trigger %s' to '%s'", name, block->name),
                  has_own_line ? before_brace.start : brace,
                  format_text("\n%strigger %s\n%s{\n%s}\n", indent, name, indent, indent));
}

static void offer_silence(fix_finder *self) {
    const ets_diagnostic *found = &self->finding->diagnostic;
    ets_span indentation = source_indentation(self->text, found->span.start);
    SCOPED char *indent = text_of(self->text, indentation);
    add_insertion(self, format_text("Ignore %s on this line", found->code), indentation.start,
                  format_text("%s// etscript: ignore %s\n", indent, found->code));
    add_insertion(self, format_text("Ignore %s in this file", found->code), 0,
                  format_text("// etscript: ignore-file %s\n", found->code));
}

static bool overlap(ets_span a, ets_span b) {
    return a.start <= b.end && b.start <= a.end;
}

static bool wants_quick_fixes(const json_t *parameters) {
    const json_t *kinds = json_object_get(json_object_get(parameters, "context"), "only");
    bool wanted = json_array_size(kinds) == 0;
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        wanted = wanted || same_name(json_string_value(json_array_get(kinds, i)), "quickfix");
    }
    return wanted;
}

/* Whole lines count, as some editors send just the cursor, which may be anywhere on the line. */
json_t *answer_code_action(request *asked) {
    source *text = &asked->file->source;
    const json_t *range = json_object_get(asked->parameters, "range");
    ets_span lines = {
        source_line_span(text, source_offset(text, json_object_get(range, "start"))).start,
        source_line_span(text, source_offset(text, json_object_get(range, "end"))).end,
    };
    const ets_findings *findings =
        asked->client->code_actions && wants_quick_fixes(asked->parameters) ? asked->file->findings
                                                                            : NULL;
    fix_finder self = {asked, text, .actions = json_array()};
    int room = MAX_FINDINGS_TO_MEND;
    for (int i = 0; findings && i < findings->count && room > 0; i++) {
        self.finding = &findings->items[i];
        const ets_diagnostic *found = &self.finding->diagnostic;
        if (self.finding->map_line > 0 || !overlap(found->span, lines)) {
            continue;
        }
        room--;
        if (found->fix) {
            offer_fix(&self);
        }
        offer_handler(&self);
        if (found->severity != ETS_ERROR) {
            offer_silence(&self);
        }
    }
    return self.actions;
}
