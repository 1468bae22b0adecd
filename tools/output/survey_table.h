/* The verdicts on a folder's maps. */
#ifndef TOOLS_OUTPUT_SURVEY_TABLE_H
#define TOOLS_OUTPUT_SURVEY_TABLE_H

#include "tools/verify/survey.h"

/* `listed` is how many maps the folder has. */
void send_survey(const survey *done, size_t listed);

#endif
