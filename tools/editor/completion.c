/* Completion and signature help: the offers at the cursor, as the protocol wants them. */
#include "tools/base/words.h"
#include "tools/editor/features.h"
#include "tools/editor/probe.h"

enum { SNIPPET_FORMAT = 2 };

static bool needs_quotes(const char *word) {
    return FIND_AMONG(byte, word, strlen(word), (signed char)*byte <= ' ');
}

/* An event that takes a parameter gets its braces with that. */
static bool opens_body(const probe *found, const offer *offered) {
    return found->needs_braces &&
           (offered->kind != OFFER_EVENT ||
            ets_script_find_event(found->script, offered->word)->match == ETS_MATCH_ANY);
}

static json_t *new_item(request *asked, const probe *found, const offer *offered) {
    const char *quote =
        found->quoted || offered->kind == OFFER_TEXT || needs_quotes(offered->word) ? "\"" : "";
    SCOPED char *word = format_text("%s%s%s", quote, offered->word, quote);
    bool is_snippet =
        asked->client->snippets && !strpbrk(word, "$}\\") && opens_body(found, offered);
    SCOPED char *inserted = format_text("%s%s", word, is_snippet ? "\n{\n\t$0\n}" : "");
    bool is_known_kind = offered->kind != OFFER_EVENT || asked->client->event_items;
    json_t *item = json_pack("{so si so}", "label", json_text(offered->word), "kind",
                             is_known_kind ? offered->kind : OFFER_KEYWORD, "textEdit",
                             source_edit(&asked->file->source, found->typed, inserted));
    json_put(item, "{so* so* so* so*}", "filterText", found->quoted ? json_text(word) : NULL,
             "insertTextFormat", is_snippet ? json_integer(SNIPPET_FORMAT) : NULL, "detail",
             offered->detail ? json_text(offered->detail) : NULL, "documentation",
             offered->help ? json_text(offered->help) : NULL);
    return item;
}

/* After a blank, a list opens by itself only where a word must follow. Elsewhere it would take the
 * Enter that is meant to end the line. */
static bool opens_by_itself(const request *asked) {
    const json_t *context = json_object_get(asked->parameters, "context");
    return same_name(json_string_value(json_object_get(context, "triggerCharacter")), " ");
}

static bool is_unwanted(const request *asked, const tree_place *place) {
    if (!opens_by_itself(asked)) {
        return false;
    }
    if (place->kind == AT_ARGUMENT) {
        ets_argument_kind kind = place->statement->arguments[place->argument].kind;
        return kind == ETS_ARG_SURPLUS || kind == ETS_ARG_KEY || kind == ETS_ARG_INTEGER;
    }
    return place->kind != AT_EVENT_PARAMETER;
}

json_t *answer_completion(request *asked) {
    probe found;
    if (!probe_at(&found, asked->file, asked->cursor)) {
        return json_array();
    }
    SCOPED_BY(offers_free)
    offer_list offers =
        is_unwanted(asked, &found.place) ? (offer_list){0} : offers_at(&found, asked->file);
    json_t *items = JSON_EACH(each, offers, new_item(asked, &found, each));
    ets_script_free(found.script);
    return items;
}

json_t *answer_completion_in_log(request *asked) {
    probe found;
    SCOPED_BY(offers_free)
    offer_list offers = offers_in_log(asked->file, asked->cursor, opens_by_itself(asked), &found);
    return JSON_EACH(each, offers, new_item(asked, &found, each));
}

static json_t *new_signature(const ets_action *action, int argument) {
    json_t *parameters = json_array();
    int count = 0;
    for (; count < ETS_MAX_PARAMETERS && action->parameters[count].name; count++) {
        json_add(parameters, "{so}", "label", json_text(action->parameters[count].name));
    }
    if (action->options) {
        json_add(parameters, "{so}", "label", json_text(action->options));
    }
    SCOPED char *usage = usage_of_action(action);
    return json_pack("{s[{so so so}] si si}", "signatures", "label", json_text(usage),
                     "documentation", json_text(action->help ? action->help : ""), "parameters",
                     parameters, "activeSignature", 0, "activeParameter",
                     argument < count ? argument : count);
}

json_t *answer_signature_help(request *asked) {
    probe found;
    if (!probe_at(&found, asked->file, asked->cursor)) {
        return NULL;
    }
    const tree_place *place = &found.place;
    json_t *help = place->kind == AT_ARGUMENT && place->statement->action
                       ? new_signature(place->statement->action, place->argument)
                       : NULL;
    ets_script_free(found.script);
    return help;
}
