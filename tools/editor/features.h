/* What the server does with an open script. Each feature returns the new result of its request. */
#ifndef TOOLS_EDITOR_FEATURES_H
#define TOOLS_EDITOR_FEATURES_H

#include "tools/editor/abilities.h"
#include "tools/editor/document.h"
#include "tools/editor/names.h"

/* About a document that has a script, or else a log; `tree` is then NULL. */
typedef struct {
    const client_abilities *client;
    document *file;
    const ets_tree *tree;
    const json_t *parameters;
    size_t cursor;
    name_index names;      /* these two only for a feature that is about a name */
    const mention *wanted; /* the one under the cursor, or NULL */
    /* A feature may set these to words for the user, which the server frees. A refusal is sent in
     * place of the result. */
    diagnostic_list refusal;
    char *warning;
} request;

enum { MAX_PUBLISHED_DIAGNOSTICS = 1000 };

/* problems.c */
json_t *list_diagnostics(const client_abilities *client, document *file);
json_t *diagnostic_of(const client_abilities *client, document *file, const ets_finding *finding);

/* quick_fixes.c */
json_t *answer_code_action(request *asked);

/* completion.c */
json_t *answer_completion(request *asked);
json_t *answer_completion_in_log(request *asked);
json_t *answer_signature_help(request *asked);

/* formatting.c */
json_t *answer_formatting(request *asked);

/* hover.c */
json_t *answer_hover(request *asked);

/* navigation.c */
json_t *answer_definition(request *asked);
json_t *answer_references(request *asked);
json_t *answer_highlight(request *asked);
json_t *answer_outline(request *asked);

/* rename.c */
json_t *answer_prepare_rename(request *asked);
json_t *answer_rename(request *asked);

#endif
