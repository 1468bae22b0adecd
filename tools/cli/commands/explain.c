/* `etscript explain`: the long form of a code, an action or an event. */
#include "tools/base/words.h"
#include "tools/cli/cli.h"
#include "tools/formats/mod_file.h"
#include "tools/output/reference.h"

static bool is_asked(ets_nearest *asked, const char *name) {
    ets_nearest_offer(asked, name);
    return same_name(asked->word, name);
}

/* A word may be several things: `trigger` is an action and an event. */
static void describe_word(page *out, const mod_file *mod, ets_nearest *asked) {
    bool is_command = false;
    for (size_t i = 0; ets_accum_command_at(i); i++) {
        is_command = is_asked(asked, ets_accum_command_at(i)) || is_command;
    }
    for (size_t i = 0; code_at(i); i++) {
        if (is_asked(asked, code_at(i)->name)) {
            describe_code(out, code_at(i));
        }
    }
    for (size_t i = 0; ets_action_at(i); i++) {
        const ets_action *action = ets_action_at(i);
        if (is_asked(asked, action->name) || (is_command && same_name(action->name, "accum"))) {
            describe_action(out, action);
        }
    }
    FOR_EACH (each, mod->actions) {
        if (is_asked(asked, each->name)) {
            describe_action(out, each);
        }
    }
    for (size_t i = 0; ets_event_at(i); i++) {
        if (is_asked(asked, ets_event_at(i)->name)) {
            describe_event(out, ets_event_at(i));
        }
    }
    FOR_EACH (each, mod->events) {
        if (is_asked(asked, each->name)) {
            describe_event(out, each);
        }
    }
}

static void add_word(text_buffer *text, const char *word) {
    size_t column = strlen(strrchr(text->bytes, '\n'));
    text_printf(text, "%s %s", column + strlen(word) >= 80 ? "\n " : "", word);
}

static void list_words(text_buffer *text, const mod_file *mod) {
    text_add(text, "`etscript explain WORD` knows these words.\n\nCodes:\n ");
    for (size_t i = 0; code_at(i); i++) {
        add_word(text, code_at(i)->name);
    }
    text_add(text, "\n\nActions:\n ");
    for (size_t i = 0; ets_action_at(i); i++) {
        add_word(text, ets_action_at(i)->name);
    }
    FOR_EACH (each, mod->actions) {
        add_word(text, each->name);
    }
    text_add(text, "\n\nEvents:\n ");
    for (size_t i = 0; ets_event_at(i); i++) {
        add_word(text, ets_event_at(i)->name);
    }
    FOR_EACH (each, mod->events) {
        add_word(text, each->name);
    }
    text_add(text, "\n\n");
}

/* A code may be pasted with its brackets. */
static exit_status explain_word(page *out, const mod_file *mod, const char *typed) {
    typed += *typed == '[';
    SCOPED char *word = copy_bytes(typed, strcspn(typed, "]"));
    ets_nearest asked = {.word = word};
    describe_word(out, mod, &asked);
    for (ets_dialect dialect = 0; out->text.length == 0 && dialect < ETS_DIALECT_COUNT; dialect++) {
        SCOPED_BY(mod_file_free) mod_file other = {0};
        mod_file_read(NULL, dialect, &other, sink_errors());
        FOR_EACH (each, other.actions) {
            each->dialects = 1U << dialect;
        }
        FOR_EACH (each, other.events) {
            each->dialects = 1U << dialect;
        }
        describe_word(out, &other, &(ets_nearest){.word = word});
    }
    if (out->text.length > 0) {
        return STATUS_OK;
    }
    SCOPED text_buffer hint = {0};
    add_suggestion(&hint, &asked);
    return complain("`%s` is not a code, an action or an event%s", word,
                    hint.bytes ? hint.bytes : "; `etscript explain` lists them");
}

exit_status command_explain(const invocation *call) {
    const char *name = option_text(call, OPTION_PAGE);
    page out = {0};
    exit_status status = STATUS_OK;
    SCOPED_BY(mod_file_free) mod_file mod = {0};

    if (!mod_file_read(call->setup.actions, call->setup.dialect, &mod, sink_errors())) {
        status = STATUS_UNUSABLE;
    } else if (name && call->operand_count > 0) {
        status = complain("--page writes a whole page, and takes no word");
    } else if (name && !write_reference(&out.text, name)) {
        status = complain("--page takes %s, not `%s`", option_at(OPTION_PAGE)->value, name);
    } else if (call->operand_count > 0) {
        status = explain_word(&out, &mod, call->operands[0]);
    } else if (!name) {
        list_words(&out.text, &mod);
    }
    if (status == STATUS_OK && out.text.length > 0) {
        out.text.bytes[out.text.length - 1] = '\0'; /* the blank line after the last part */
        send_as("explanation", "{so}", "text", json_text(out.text.bytes));
        say("%s", out.text.bytes);
    }

    free(out.text.bytes);
    return status;
}
