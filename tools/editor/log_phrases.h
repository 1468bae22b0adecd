/* What may come after the words of an unfinished line in an event log or a rules file. */
#ifndef TOOLS_EDITOR_LOG_PHRASES_H
#define TOOLS_EDITOR_LOG_PHRASES_H

#include "tools/base/text.h"

typedef struct {
    /* Words with blanks between them. One in capitals stands for a kind: see log_offers.c. */
    const char *next;
    bool may_end; /* the line is whole as it is */
} log_sequel;

log_sequel sequel_of(const string_list *words, bool is_rules);

#endif
