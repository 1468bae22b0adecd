#include "tools/output/reference.h"

#include "tools/base/words.h"
#include "tools/formats/map_file.h"

enum { TERMINAL_WIDTH = 79, MARKDOWN_WIDTH = 100 };

static void add_title(page *out, const char *name, const char *kind) {
    text_printf(&out->text, out->markdown ? "## %s\n\n" : "%s (%s)\n\n", name, kind);
}

static void add_wrapped(page *out, const char *text, const char *indent) {
    text_add(&out->text, indent);
    text_add_wrapped(&out->text, text, indent, out->markdown ? MARKDOWN_WIDTH : TERMINAL_WIDTH);
}

static void add_paragraph(page *out, const char *text) {
    if (text && *text) {
        add_wrapped(out, text, "");
        text_add(&out->text, "\n");
    }
}

static void add_listing(page *out, const char *text) {
    text_add(&out->text, out->markdown ? "```text\n" : "");
    for (; *text; text = next_line(text)) {
        size_t length = strcspn(text, "\n");
        text_printf(&out->text, "%s%.*s\n", out->markdown || !length ? "" : "    ", (int)length,
                    text);
    }
    text_add(&out->text, out->markdown ? "```\n\n" : "\n");
}

/* What `check` says of the example is found by checking it, so it cannot go out of date. */
static void add_verdict(page *out, const ets_code_help *code) {
    SCOPED char *entities =
        format_text("{ classname worldspawn }\n%s", code->example_map ? code->example_map : "");

    SCOPED_BY(map_file_free) map_file map = {0};
    map_file_from_entity_text("example", entities, strlen(entities), &map, NULL);
    ets_script *script = NULL;
    ets_findings *findings = NULL;
    ets_vm_config config;
    ets_vm_defaults(&config);
    ets_compile(code->example, strlen(code->example),
                &(ets_compile_options){.dialect = code->example_dialect}, &script);
    config.script = script;
    config.map = code->example_map ? &map.map : NULL;
    if (!script || ets_check(&config, &findings) != ETS_OK) {
        out_of_memory();
    }
    for (int i = 0; i < findings->count; i++) {
        const ets_diagnostic *found = &findings->items[i].diagnostic;
        if (strcmp(found->code, code->name) == 0 && !findings->items[i].is_repeat) {
            SCOPED char *place =
                findings->items[i].map_line
                    ? copy_text("in the map")
                    : format_text("line %d", ets_script_position(script, found->span.start).line);
            SCOPED char *line =
                format_text("%s: %s: %s", place, severity_word(found->severity), found->message);
            add_wrapped(out, line, out->markdown ? "> " : "  ");
            text_add(&out->text, "\n");
        }
    }
    ets_findings_free(findings);
    ets_script_free(script);
}

void describe_code(page *out, const ets_code_help *code) {
    add_title(out, code->name, severity_word(code->severity));
    SCOPED char *summary =
        out->markdown ? format_text("*%s*: %s", severity_word(code->severity), code->summary)
                      : copy_text(code->summary);
    add_paragraph(out, summary);
    add_paragraph(out, code->explanation);
    if (!code->example) {
        return;
    }
    add_paragraph(out, code->example_dialect == ETS_ET260 ? "For example, with --dialect et260:"
                                                          : "For example:");
    add_listing(out, code->example);
    if (code->example_map) {
        add_paragraph(out, "on a map with these entities:");
        add_listing(out, code->example_map);
    }
    add_verdict(out, code);
}

static void add_demands(page *out, const ets_action *action) {
    SCOPED text_buffer text = {0};
    for (int i = 0; i < ETS_MAX_PARAMETERS && action->parameters[i].name; i++) {
        const ets_parameter *parameter = &action->parameters[i];
        const char *lead = text.length ? ", or if" : "The server stops if";
        if (i == 0 && !parameter->optional) {
            text_printf(&text, "%s an argument is missing", lead);
            lead = ", or if";
        }
        if (parameter->words) {
            text_printf(&text, "%s %s is none of: %s", lead, parameter->name, parameter->words);
        } else if (parameter->maximum == INT32_MAX) {
            text_printf(&text, "%s %s is below %d", lead, parameter->name, (int)parameter->minimum);
        } else if (parameter->minimum != 0 || parameter->maximum != 0) {
            text_printf(&text, "%s %s is not from %d to %d", lead, parameter->name,
                        (int)parameter->minimum, (int)parameter->maximum);
        }
    }
    text_add(&text, text.length ? "." : "");
    add_paragraph(out, text.bytes);
}

/* Names the shorter list: those that have it, or those that do not. */
static void add_dialects(page *out, unsigned dialects) {
    bool is_rare = __builtin_popcount(dialects) * 2 < ETS_DIALECT_COUNT;
    unsigned named = is_rare ? dialects : ETS_IN_ALL & ~dialects;
    SCOPED text_buffer text = {0};
    for (unsigned left = named; left; left &= left - 1) {
        text_printf(&text, "%s%s",
                    left == named       ? (is_rare ? "Only in " : "Not in ")
                    : left & (left - 1) ? ", "
                    : is_rare           ? " and "
                                        : " or ",
                    ets_facts_of((ets_dialect)__builtin_ctz(left))->title);
    }
    text_add(&text, !named    ? ""
                    : is_rare ? ". The others refuse a map that uses it."
                              : ". A map that uses it does not load there.");
    add_paragraph(out, named ? text.bytes : NULL);
}

void describe_action(page *out, const ets_action *action) {
    add_title(out, action->name, "action");
    SCOPED char *usage = usage_of_action(action);
    add_listing(out, usage);
    add_paragraph(out, action->help);
    add_paragraph(out, action->remarks);
    add_demands(out, action);
    add_dialects(out, action->dialects);
    if (action->example && strcmp(action->example, action->name) != 0) {
        add_paragraph(out, "For example:");
        add_listing(out, action->example);
    }
}

void describe_event(page *out, const ets_event *event) {
    add_title(out, event->name, "event");
    add_paragraph(out, event->help);
    add_paragraph(out, event->remarks);
    if (event->match == ETS_MATCH_TEXT && event->sent_with) {
        SCOPED char *text = format_text("It comes with one of: %s. A handler runs for the one that "
                                        "it names, or for all if it names none.",
                                        event->sent_with);
        add_paragraph(out, text);
    }
    add_dialects(out, event->dialects);
    SCOPED char *example = format_text("%s\n{\n    wm_announce \"It has happened.\"\n}",
                                       event->example ? event->example : event->name);
    add_paragraph(out, "For example:");
    add_listing(out, example);
}

static void write_diagnostics(page *out) {
    text_add(&out->text, "| Code | Severity | Meaning |\n|---|---|---|\n");
    for (size_t i = 0; code_at(i); i++) {
        const ets_code_help *code = code_at(i);
        text_printf(&out->text, "| [%s](#%s) | %s | %s |\n", code->name, code->name,
                    severity_word(code->severity), code->summary);
    }
    text_add(&out->text, "\n");
    for (size_t i = 0; code_at(i); i++) {
        describe_code(out, code_at(i));
    }
}

static void write_actions(page *out) {
    for (size_t i = 0; ets_action_at(i); i++) {
        describe_action(out, ets_action_at(i));
    }
}

static void write_events(page *out) {
    for (size_t i = 0; ets_event_at(i); i++) {
        describe_event(out, ets_event_at(i));
    }
}

bool write_reference(text_buffer *text, const char *name) {
    static const struct {
        const char *name, *title, *lead;
        void (*write)(page *out);
    } pages[] = {
        {"diagnostics", "Diagnostics",
         "The severity is the usual one: [check](../check.md) says how the map changes it.",
         write_diagnostics},
        {"actions", "Actions",
         "An action is one line, and its name is in lower case. The game reads its arguments only "
         "when it runs, and reads text that is not a number as 0.",
         write_actions},
        {"events", "Events",
         "An event starts the first handler in the entity's block that accepts it, and no other.",
         write_events},
    };
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        if (same_name(pages[i].name, name)) {
            page out = {*text, true};
            text_printf(&out.text, "<!-- Written by `etscript explain --page %s`. -->\n# %s\n\n",
                        pages[i].name, pages[i].title);
            add_paragraph(&out, pages[i].lead);
            pages[i].write(&out);
            *text = out.text;
            return true;
        }
    }
    return false;
}
