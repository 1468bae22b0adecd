/* A .campaign file: lists of maps that are played one after the other. */
#ifndef TOOLS_SERVER_CAMPAIGN_H
#define TOOLS_SERVER_CAMPAIGN_H

#include "tools/server/config_tokens.h"

enum { MAX_CAMPAIGN_MAPS = 10 };

typedef struct {
    const char *shortname; /* empty if it has none */
    string_list maps;
    source_place maps_at;
} campaign;

typedef struct {
    LIST(campaign) campaigns;
    config_tokens tokens;
} campaign_file;

/* Fails only if the text is no campaign file at all. Free the file either way. */
bool campaign_file_parse(campaign_file *file, const char *name, const char *text,
                         diagnostic_list *problems, diagnostic_list *errors);
void campaign_file_free(campaign_file *file);

#endif
