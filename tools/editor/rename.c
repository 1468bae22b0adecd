/* Renames a block or a trigger so that the script does what it did before, or says why it cannot.
 */
#include "tools/editor/features.h"

/* The game cuts longer names short when it looks for them. */
enum { MAX_NAME = 63 };

/* What is renamed. A trigger that is sent to `global` must be renamed in every block at once. */
static mention widen(const name_index *names, mention named) {
    named.owner =
        FIND(each, names->mentions, !each->owner && same_thing(each, &named)) ? NULL : named.owner;
    return named;
}

static bool is_sent_by_game(const name_index *names, const char *block, const char *trigger) {
    const char *sent = NULL;
    for (size_t i = 0; (sent = game_trigger_at(names, block, i)) && !same_name(sent, trigger);) {
        i++;
    }
    return sent != NULL;
}

static bool may_rename(request *asked, const mention *old) {
    if (old->kind == ETS_ARG_SCRIPT_NAME) {
        return !same_name(old->name, "game_manager") ||
               fail(&asked->refusal,
                    "The game looks for the name game_manager, so it cannot be changed.");
    }
    if (old->kind != ETS_ARG_TRIGGER_NAME) {
        return fail(&asked->refusal, "Only blocks and triggers can be renamed.");
    }
    const mention *sent = FIND(each, asked->names.mentions,
                               is_declaration(each) && same_thing(each, old) &&
                                   is_sent_by_game(&asked->names, each->owner, old->name));
    return !sent || fail(&asked->refusal,
                         "The game itself sends '%s' to '%s', so this name cannot be changed.",
                         old->name, sent->owner);
}

static bool is_one_word(const char *name) {
    return *name &&
           !FIND_AMONG(at, name, strlen(name),
                       (signed char)*at <= ' ' || *at > '~' || strchr("{}\"\\", *at)) &&
           !has_prefix(name, "//") && !has_prefix(name, "/*");
}

static bool is_usable_name(request *asked, const mention *old, const char *name) {

    if (!is_one_word(name)) {
        return fail(&asked->refusal,
                    "A name is one word, without braces, quotes or letters outside ASCII.");
    }
    if (strlen(name) > MAX_NAME) {
        return fail(&asked->refusal,
                    "This name is too long for the game. Use at most %d characters.", MAX_NAME);
    }
    return old->kind != ETS_ARG_SCRIPT_NAME ||
           !is_one_of(name, "self global player activator entity") ||
           fail(&asked->refusal, "'%s' is a keyword, and cannot name a block.", name);
}

static const mention *find_declaration(const name_index *names, const mention *wanted) {
    return FIND(each, names->mentions, is_declaration(each) && same_thing(each, wanted));
}

/* Calls of a name that nothing declares may take a name that exists: that mends a slip. */
static bool is_free_name(request *asked, const mention *old, const char *name) {
    mention renamed = *old;
    renamed.name = name;
    renamed = widen(&asked->names, renamed);
    const mention *taken = find_declaration(&asked->names, &renamed);
    if (!taken || same_name(name, old->name) || !find_declaration(&asked->names, old)) {
        return true;
    }
    return fail(&asked->refusal, "Line %zu has the name '%s' already.",
                source_line(&asked->file->source, taken->span.start) + 1, name);
}

/* The map is Radiant's to change, and has then to be compiled. */
static void warn_of_map(request *asked, const mention *old, const char *name) {
    const known_entity *entity =
        FIND(each, asked->names.entities, each->statement == ETS_NONE && entity_bears(each, old));
    if (entity && !same_name(name, old->name)) {
        asked->warning = format_text("Now change the map too: in %s, a %s still has the %s "
                                     "'%s', which must become '%s'.",
                                     document_map_name(asked->file), entity->classname,
                                     old->kind == ETS_ARG_SCRIPT_NAME ? "scriptname" : "target",
                                     old->name, name);
    }
}

json_t *answer_prepare_rename(request *asked) {
    const mention *named = asked->wanted;
    mention old = named ? widen(&asked->names, *named) : (mention){0};
    if (!named || !may_rename(asked, &old)) {
        return NULL;
    }
    return json_pack("{so so}", "range", source_range(&asked->file->source, old.span),
                     "placeholder", json_text(old.name));
}

static json_t *rename_all(request *asked, mention old, const char *name) {
    if (!may_rename(asked, &old) || !is_usable_name(asked, &old, name) ||
        !is_free_name(asked, &old, name)) {
        return NULL;
    }
    source *text = &asked->file->source;
    json_t *edits = JSON_EACH(each, asked->names.mentions,
                              same_thing(each, &old) ? source_edit(text, each->span, name) : NULL);
    warn_of_map(asked, &old, name);
    return json_pack("{s{so}}", "changes", asked->file->uri, edits);
}

json_t *answer_rename(request *asked) {
    const mention *named = asked->wanted;
    const char *name = json_string_value(json_object_get(asked->parameters, "newName"));
    return named ? rename_all(asked, widen(&asked->names, *named), name ? name : "") : NULL;
}
