/* Keeps the open documents, and hands each message to the function for its method. */
#include "tools/editor/server.h"

typedef enum {
    RPC_NOT_JSON = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_NO_SUCH_METHOD = -32601,
    RPC_INVALID_PARAMETERS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_REFUSED = -32803,
} rpc_error;

enum { INCREMENTAL_SYNC = 2, WARNING_MESSAGE = 2 };

/* Someone may open a whole disk, and the editor must not hang for that. */
enum { MAX_WORKSPACE_NAMES = 20000 };

/* ---- Sending -------------------------------------------------------------------------------- */

static void notify(language_server *server, const char *method, json_t *parameters) {
    add_framed(&server->output,
               json_pack("{ss ss so}", "jsonrpc", "2.0", "method", method, "params", parameters));
}

static void reply(language_server *server, json_t *id, json_t *result) {
    add_framed(&server->output,
               json_pack("{ss sO so?}", "jsonrpc", "2.0", "id", id, "result", result));
}

static void reply_error(language_server *server, json_t *id, rpc_error code, const char *message) {
    add_framed(&server->output, json_pack("{ss sO? s{si so}}", "jsonrpc", "2.0", "id", id, "error",
                                          "code", code, "message", json_text(message)));
}

static void publish(language_server *server, const document *file, json_t *diagnostics) {
    json_t *version = server->client.diagnostic_versions ? json_integer(file->version) : NULL;
    notify(
        server, "textDocument/publishDiagnostics",
        json_pack("{ss so* so}", "uri", file->uri, "version", version, "diagnostics", diagnostics));
}

static void look_for_maps_again(language_server *server) {
    FOR_EACH (file, server->documents) {
        (*file)->stale = (*file)->may_have_other_map = true;
        if ((*file)->log) {
            log_file_forget_files((*file)->log);
        }
    }
}

static void tell_logs_of_script(language_server *server, const char *path) {
    FOR_EACH (file, server->documents) {
        if ((*file)->log && log_file_may_read((*file)->log, path)) {
            log_file_forget_script((*file)->log);
            (*file)->stale = true;
        }
    }
}

/* A map that is open in the editor is no script. */
static bool is_map(const document *file) {
    return file->path && is_map_path(file->path);
}

/* For the documents that read a map or a script, its text takes the place of the file's. */
static void share_text(language_server *server, const document *file, const text_buffer *text) {
    if (!file->path || file->log) {
        return;
    }
    file_hold(file->path, text->bytes, text->length);
    if (is_map(file)) {
        look_for_maps_again(server);
    } else {
        tell_logs_of_script(server, file->path);
    }
}

static void check_stale_documents(language_server *server) {
    FOR_EACH (file, server->documents) {
        if ((*file)->stale) {
            share_text(server, *file, &(*file)->source.text);
        }
    }
    SCOPED_BY(kept_files_free) kept_files kept = {0}; /* The scripts may be of one server. */
    for (size_t i = 0; i < server->documents.count; i++) {
        document *file = server->documents.items[i];
        if (file->stale && !is_map(file)) {
            document_check(file, &server->workspace, &kept);
            publish(server, file, list_diagnostics(&server->client, file));
        }
        file->stale = false;
    }
}

/* ---- Notifications -------------------------------------------------------------------------- */

static json_t *about_document(const json_t *parameters, const char *key) {
    return json_object_get(json_object_get(parameters, "textDocument"), key);
}

static document *find_document(const language_server *server, const json_t *parameters) {
    const char *uri = json_string_value(about_document(parameters, "uri"));
    document **found = FIND(each, server->documents, uri && strcmp((*each)->uri, uri) == 0);
    return found ? *found : NULL;
}

static void change_text(document *file, const json_t *range, const json_t *text) {
    if (json_is_string(text)) {
        source_change(&file->source, json_is_object(range) ? range : NULL, json_string_value(text),
                      json_string_length(text));
        file->stale = true;
    }
}

static void on_open(language_server *server, const json_t *parameters) {
    const char *uri = json_string_value(about_document(parameters, "uri"));
    const json_t *text = about_document(parameters, "text");
    if (!uri || !json_is_string(text)) {
        return;
    }
    document *file = find_document(server, parameters);
    if (!file) {
        file = document_new(uri, json_string_value(about_document(parameters, "languageId")),
                            server->options);
        LIST_ADD(server->documents, file);
    }
    file->version = json_integer_value(about_document(parameters, "version"));
    change_text(file, NULL, text);
    check_stale_documents(server);
}

static void on_change(language_server *server, const json_t *parameters) {
    document *file = find_document(server, parameters);
    if (!file) {
        return;
    }
    file->version = json_integer_value(about_document(parameters, "version"));
    const json_t *changes = json_object_get(parameters, "contentChanges");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        change_text(file, json_object_get(change, "range"), json_object_get(change, "text"));
    }
}

static void on_close(language_server *server, const json_t *parameters) {
    document *file = find_document(server, parameters);
    if (file) {
        LIST_KEEP(each, server->documents, *each != file);
        publish(server, file, json_array());
        share_text(server, file, &(text_buffer){0});
        document_free(file);
    }
}

static void on_disk_change(language_server *server, const json_t *parameters) {
    (void)parameters;
    nearby_maps_free(&server->workspace);
    look_for_maps_again(server);
}

static void on_initialized(language_server *server, const json_t *parameters) {
    (void)parameters;
    if (server->client.watched_files) {
        add_framed(&server->output,
                   json_pack("{ss si ss s{s[{ss ss s{s[{ss}]}}]}}", "jsonrpc", "2.0", "id", 1,
                             "method", "client/registerCapability", "params", "registrations", "id",
                             "maps", "method", "workspace/didChangeWatchedFiles", "registerOptions",
                             "watchers", "globPattern",
                             "**/*.{script,ent,bsp,pk3,map,objdata,arena,sounds,sps,wav,ogg}"));
    }
}

static const struct {
    const char *method;
    void (*handle)(language_server *server, const json_t *parameters);
} notifications[] = {
    {"initialized", on_initialized},          {"textDocument/didOpen", on_open},
    {"textDocument/didChange", on_change},    {"textDocument/didClose", on_close},
    {"textDocument/didSave", on_disk_change}, {"workspace/didChangeWatchedFiles", on_disk_change},
};

/* ---- Requests ------------------------------------------------------------------------------- */

static const struct feature {
    const char *method;
    json_t *(*answer)(request *asked);
    bool is_about_a_name;
    const char *capability, *options;         /* what `initialize` says of it, in JSON */
    json_t *(*answer_in_log)(request *asked); /* or NULL */
} features[] = {
    {"textDocument/codeAction", answer_code_action, false, "codeActionProvider",
     "{\"codeActionKinds\": [\"quickfix\"]}"},
    {"textDocument/completion", answer_completion, false, "completionProvider",
     "{\"triggerCharacters\": [\" \", \"\\\"\"]}", answer_completion_in_log},
    {"textDocument/signatureHelp", answer_signature_help, false, "signatureHelpProvider",
     "{\"triggerCharacters\": [\" \"]}"},
    {"textDocument/formatting", answer_formatting, false, "documentFormattingProvider", "true"},
    {"textDocument/hover", answer_hover, true, "hoverProvider", "true"},
    {"textDocument/definition", answer_definition, true, "definitionProvider", "true"},
    {"textDocument/references", answer_references, true, "referencesProvider", "true"},
    {"textDocument/documentHighlight", answer_highlight, true, "documentHighlightProvider", "true"},
    {"textDocument/documentSymbol", answer_outline, false, "documentSymbolProvider", "true"},
    {"textDocument/rename", answer_rename, true, "renameProvider", "{\"prepareProvider\": true}"},
    {"textDocument/prepareRename", answer_prepare_rename, true},
};

static void fit_to_client(json_t *capabilities, const client_abilities *client) {
    if (!client->code_actions) {
        json_object_del(capabilities, "codeActionProvider");
    } else if (!client->quick_fix_kind) {
        json_put(capabilities, "{sb}", "codeActionProvider", true);
    }
    if (!client->prepared_rename) {
        json_put(capabilities, "{sb}", "renameProvider", true);
    }
}

static json_t *initialize(language_server *server, const json_t *parameters) {
    const char *root = json_string_value(json_object_get(parameters, "rootUri"));
    server->workspace = (nearby_maps){root ? path_of_uri(root) : NULL, MAX_WORKSPACE_NAMES};
    server->stage = SERVER_SERVING;
    server->client = read_abilities(json_object_get(parameters, "capabilities"));
    json_t *capabilities = json_pack("{s{sb si s{}}}", "textDocumentSync", "openClose", true,
                                     "change", INCREMENTAL_SYNC, "save");
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (features[i].capability) {
            json_object_set_new(capabilities, features[i].capability,
                                json_loads(features[i].options, JSON_DECODE_ANY, NULL));
        }
    }
    fit_to_client(capabilities, &server->client);
    return json_pack("{so s{ss ss}}", "capabilities", capabilities, "serverInfo", "name",
                     "etscript", "version", ETS_VERSION);
}

static void serve_feature(language_server *server, json_t *id, const struct feature *feature,
                          const json_t *parameters) {
    if (!json_is_string(about_document(parameters, "uri"))) {
        reply_error(server, id, RPC_INVALID_PARAMETERS, "the request names no document");
        return;
    }
    document *file = find_document(server, parameters);
    if (!file || !(file->script || (file->log && feature->answer_in_log))) {
        reply(server, id, NULL);
        return;
    }
    request asked = {&server->client, file, file->log ? NULL : ets_script_tree(file->script),
                     parameters,
                     source_offset(&file->source, json_object_get(parameters, "position"))};
    if (feature->is_about_a_name) {
        asked.names = names_gather(file->script, &file->map.map);
        asked.wanted = mention_at(&asked.names, asked.cursor);
    }
    json_t *result = (file->log ? feature->answer_in_log : feature->answer)(&asked);
    if (asked.refusal.count > 0) {
        reply_error(server, id, RPC_REFUSED, asked.refusal.items->message);
        json_decref(result);
    } else {
        reply(server, id, result);
    }
    if (asked.warning) {
        notify(server, "window/showMessage",
               json_pack("{si so}", "type", WARNING_MESSAGE, "message", json_text(asked.warning)));
    }
    names_free(&asked.names);
    diagnostics_free(&asked.refusal);
    free(asked.warning);
}

static void serve_request(language_server *server, json_t *id, const char *method,
                          const json_t *parameters) {
    bool is_first = strcmp(method, "initialize") == 0;
    const struct feature *feature = FIND_ROW(row, features, strcmp(method, row->method) == 0);
    if (server->stage == SERVER_NEW && is_first) {
        reply(server, id, initialize(server, parameters));
    } else if (server->stage == SERVER_NEW) {
        reply_error(server, id, RPC_NOT_INITIALIZED, "`initialize` must come first");
    } else if (server->stage == SERVER_SHUT_DOWN || is_first) {
        reply_error(server, id, RPC_INVALID_REQUEST, "it is too late for this request");
    } else if (strcmp(method, "shutdown") == 0) {
        server->stage = SERVER_SHUT_DOWN;
        reply(server, id, NULL);
    } else if (feature) {
        serve_feature(server, id, feature, parameters);
    } else {
        reply_error(server, id, RPC_NO_SUCH_METHOD, "etscript does not have this method");
    }
}

/* ---- Messages ------------------------------------------------------------------------------- */

/* False for `exit`. */
static bool serve(language_server *server, const json_t *message) {
    const char *method = json_string_value(json_object_get(message, "method"));
    const json_t *parameters = json_object_get(message, "params");
    json_t *id = json_object_get(message, "id");
    /* Edits that have queued up are checked once, so that no backlog can grow. */
    if (!method || strcmp(method, "textDocument/didChange") != 0) {
        check_stale_documents(server);
    }
    if (!message) {
        reply_error(server, NULL, RPC_NOT_JSON, "the message is not JSON");
    } else if (!method) {
        if (!json_object_get(message, "result") && !json_object_get(message, "error")) {
            reply_error(server, id, RPC_INVALID_REQUEST, "the message has no method");
        }
    } else if (strcmp(method, "exit") == 0) {
        return false;
    } else if (id) {
        serve_request(server, id, method, parameters);
    } else {
        for (size_t i = 0; server->stage == SERVER_SERVING && i < COUNT_OF(notifications); i++) {
            if (strcmp(method, notifications[i].method) == 0) {
                notifications[i].handle(server, parameters);
            }
        }
    }
    return true;
}

bool server_feed(language_server *server, const char *bytes, size_t length) {
    inbox_add(&server->input, bytes, length);
    bool going_on = true;
    json_t *message = NULL;
    while (going_on && inbox_take(&server->input, &message, &server->errors)) {
        going_on = serve(server, message);
        json_decref(message);
    }
    check_stale_documents(server);
    return going_on && server->errors.count == 0;
}

void server_free(language_server *server) {
    for (size_t i = 0; i < server->documents.count; i++) {
        document_free(server->documents.items[i]);
    }
    free((void *)server->documents.items);
    free(server->input.pending.bytes);
    free(server->output.bytes);
    diagnostics_free(&server->errors);
    nearby_maps_free(&server->workspace);
    free((void *)server->workspace.folder);
}
