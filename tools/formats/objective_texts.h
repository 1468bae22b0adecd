/* What a map's .objdata file tells players about each objective. Only menus show it, so whatever
 * makes no sense in the file is passed over. */
#ifndef TOOLS_FORMATS_OBJECTIVE_TEXTS_H
#define TOOLS_FORMATS_OBJECTIVE_TEXTS_H

#include "etscript_analysis.h"
#include "tools/formats/pk3.h"

/* Indexed by team. Each text is one line, or NULL. Empty when zeroed. */
typedef struct {
    char *objectives[2][ETS_OBJECTIVE_COUNT]; /* [0] is objective 1 */
    char *briefings[2];
    char *neutral_briefing;
} objective_texts;

void objective_texts_parse(const char *bytes, size_t length, objective_texts *texts);

/* These leave `texts` empty if there is no such file, and fail only if it cannot be read. */
bool objective_texts_from_pk3(pk3_file *pk3, const char *map, bool last_man_standing,
                              objective_texts *texts, char **error);
bool objective_texts_beside(const char *script_path, objective_texts *texts, char **error);

void objective_texts_free(objective_texts *texts);

#endif
