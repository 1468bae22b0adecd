/* What a map's .objdata file tells players about each objective. Only menus show it, so whatever
 * makes no sense in the file is passed over. */
#ifndef TOOLS_FORMATS_OBJECTIVE_TEXTS_H
#define TOOLS_FORMATS_OBJECTIVE_TEXTS_H

#include "etscript_analysis.h"
#include "tools/files/reader.h"

/* Indexed by team. Each text is one line, or NULL. Empty when zeroed. */
typedef struct {
    char *objectives[2][ETS_OBJECTIVE_COUNT]; /* [0] is objective 1 */
    char *briefings[2];
    char *neutral_briefing;
} objective_texts;

/* What the file has takes the place of what `texts` had. */
bool objective_texts_read(const found_file *file, objective_texts *texts, diagnostic_list *errors);
void objective_texts_free(objective_texts *texts);

#endif
