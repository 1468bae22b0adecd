/* A .campaign file: lists of maps that are played one after the other. */
#ifndef TOOLS_SERVER_CAMPAIGN_H
#define TOOLS_SERVER_CAMPAIGN_H

#include "tools/server/config_tokens.h"

enum { MAX_CAMPAIGN_MAPS = 10 };

typedef struct {
    const char *shortname; /* empty if it has none */
    string_list maps;
    source_place at, maps_at;
    const char *type; /* NULL if it has none */
} campaign;

typedef struct {
    LIST(campaign) campaigns;
    config_tokens tokens;
    bool is_blank; /* it has only comments, which the game takes without a word */
} campaign_file;

/* Fails only if the text is blank, or no campaign file at all. Free the file either way. */
bool campaign_file_parse(campaign_file *file, const char *name, const char *text,
                         diagnostic_list *problems, diagnostic_list *errors);
void campaign_file_free(campaign_file *file);

/* Whether the `campaign` command takes it. */
bool campaign_can_start(const campaign *list);

/* The campaign files of a server, which are read when first needed. Empty when zeroed. */
typedef struct {
    LIST(campaign_file) files;
    size_t usual_count; /* the first are those of scripts/, */
    string_pool named;  /* and the rest have these names */
    bool is_listed;
} campaign_catalog;

/* The campaign with a short name, or else the one that starts on a map; or NULL. The game looks in
 * `own_file`, which is g_campaignFile and may be empty, and then in scripts/. */
const campaign *find_campaign(campaign_catalog *catalog, file_source *server, const char *own_file,
                              const char *shortname, const char *first_map);
void campaign_catalog_free(campaign_catalog *catalog);

/* Reads what it can of a file, and says nothing of its faults. */
campaign_file campaign_file_at(const found_file *file);

#endif
