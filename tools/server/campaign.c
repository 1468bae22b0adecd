#include "tools/server/campaign.h"

static bool is_brace(const config_token *token, const char *brace) {
    return token->kind == CONFIG_MARK && strcmp(token->text, brace) == 0;
}

static void read_maps(campaign *list, const config_token *maps, diagnostic_list *problems) {
    list->maps_at = maps->at;
    for (const char *rest = maps->text; *rest; rest += *rest == ';') {
        size_t length = strcspn(rest, ";");
        if (length > 0 && list->maps.count == MAX_CAMPAIGN_MAPS) {
            problem_add(problems, ETS_ERROR, "config-syntax", maps->at,
                        "a campaign can have at most %d maps", MAX_CAMPAIGN_MAPS);
            return;
        }
        if (length > 0) {
            LIST_ADD(list->maps, copy_bytes(rest, length));
        }
        rest += length;
    }
}

/* Reads from a `{`, and returns the token after the `}`. */
static const config_token *read_campaign(campaign_file *file, const config_token *open,
                                         const config_token *end, diagnostic_list *problems) {
    campaign list = {.shortname = "", .at = open->at, .maps_at = open->at};
    const config_token *token = open + 1;
    for (; token < end && !is_brace(token, "}") && !is_brace(token, "{"); token++) {
        bool is_key = token->kind == CONFIG_NAME && token + 1 < end;
        if (is_key && same_name(token->text, "shortname")) {
            list.shortname = (++token)->text;
        } else if (is_key && same_name(token->text, "type")) {
            list.type = (++token)->text;
        } else if (is_key && same_name(token->text, "maps")) {
            read_maps(&list, ++token, problems);
        }
    }
    bool closed = token < end && is_brace(token, "}");
    if (!file->tokens.fault && (!closed || list.maps.count == 0 || !*list.shortname)) {
        problem_add(problems, ETS_ERROR, "config-syntax", open->at, "this campaign has no `%s`",
                    !closed           ? "}"
                    : *list.shortname ? "maps"
                                      : "shortname");
    }
    LIST_ADD(file->campaigns, list);
    return token + closed;
}

bool campaign_file_parse(campaign_file *file, const char *name, const char *text,
                         diagnostic_list *problems, diagnostic_list *errors) {
    *file = (campaign_file){0};
    config_tokens_read(&file->tokens, name, text, NULL);
    if (!config_tokens_fit(&file->tokens, errors)) {
        return false;
    }
    const config_token *token = file->tokens.list.items;
    file->is_blank = !token && !file->tokens.fault;
    if (file->is_blank) {
        return fail_at(errors, name, 1, "this file has no campaign");
    }
    if (!token || !is_brace(token, "{")) {
        return fail_at(errors, name, token ? token->at.line : 1,
                       "this is not a campaign file: it should start with `{`");
    }
    const config_token *end = token + file->tokens.list.count;
    while (token < end && is_brace(token, "{")) {
        token = read_campaign(file, token, end, problems);
    }
    if (token < end) {
        problem_add(problems, ETS_ERROR, "config-syntax", token->at,
                    "a campaign should start here, with `{`");
    } else if (file->tokens.fault) {
        problem_add(problems, ETS_ERROR, "config-syntax", file->tokens.fault_at, "%s",
                    file->tokens.fault);
    }
    return true;
}

void campaign_file_free(campaign_file *file) {
    FOR_EACH (each, file->campaigns) {
        string_list_free(&each->maps);
    }
    free(file->campaigns.items);
    config_tokens_free(&file->tokens);
    *file = (campaign_file){0};
}

bool campaign_can_start(const campaign *list) {
    return list->type && strstr(list->type, "wolfmp");
}

/* ---- A server's campaigns ------------------------------------------------------------------- */

campaign_file campaign_file_at(const found_file *file) {
    SCOPED text_buffer text = {0};
    campaign_file read = {0};
    if (config_read(file, &text, NULL)) {
        campaign_file_parse(&read, file->label, text.bytes, NULL, NULL);
    }
    return read;
}

static void read_usual_files(campaign_catalog *catalog, file_source *server) {
    SCOPED found_file_list files = {0};
    files_list_visible(server, "scripts", ".campaign", &files);
    FOR_EACH (each, files) {
        LIST_ADD(catalog->files, campaign_file_at(each));
    }
    catalog->usual_count = catalog->files.count;
    catalog->is_listed = true;
}

static const campaign *find_in(const campaign_file *file, const char *shortname,
                               const char *first_map) {
    return FIND(each, file->campaigns,
                same_name(each->shortname, shortname) ||
                    (each->maps.count > 0 && same_name(each->maps.items[0], first_map)));
}

const campaign *find_campaign(campaign_catalog *catalog, file_source *server, const char *own_file,
                              const char *shortname, const char *first_map) {
    if (!catalog->is_listed) {
        read_usual_files(catalog, server);
    }
    size_t own = catalog->usual_count + (size_t)pool_add(&catalog->named, own_file);
    if (own == catalog->files.count) {
        found_file file;
        bool is_there = *own_file && files_find(server, &file, "%s", own_file);
        LIST_ADD(catalog->files, is_there ? campaign_file_at(&file) : (campaign_file){0});
    }
    const campaign *found = find_in(&catalog->files.items[own], shortname, first_map);
    for (size_t i = 0; !found && i < catalog->usual_count; i++) {
        found = find_in(&catalog->files.items[i], shortname, first_map);
    }
    return found;
}

void campaign_catalog_free(campaign_catalog *catalog) {
    FOR_EACH (each, catalog->files) {
        campaign_file_free(each);
    }
    free(catalog->files.items);
    pool_free(&catalog->named);
}
