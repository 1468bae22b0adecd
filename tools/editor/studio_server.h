/* What the studio asks that no command tells, as bytes in and bytes out. A request is
 * {"ask": NAME, ...} in the envelope of the language server, and each gets one reply, with
 * `errors`. web/src/studio/protocol.ts has their keys. It writes no file. */
#ifndef TOOLS_EDITOR_STUDIO_SERVER_H
#define TOOLS_EDITOR_STUDIO_SERVER_H

#include "tools/editor/server.h"
#include "tools/load/floor_plan.h"
#include "tools/scene/scene.h"

/* Start with all but `options` zeroed. */
typedef struct {
    const round_setup *options; /* with the script or folder that it is about */
    text_buffer output;         /* for the caller to send, and then to empty */
    diagnostic_list errors;     /* why the input cannot be read any further */

    inbox input;
    diagnostic_list problems;      /* with the request in hand */
    const text_buffer *attachment; /* bytes to send after its reply, in an envelope of their own */
    loaded_map loaded;
    floor_plan plan;
    bool has_plan;

    /* The last round that was asked for, if `round.vm` is there. */
    event_log log;
    driver round;
    inventory known;
    chronicle story;
    ets_round end;
} studio_server;

/* As server_feed. */
bool studio_feed(studio_server *self, const char *bytes, size_t length);
void studio_free(studio_server *self);

/* Each of these gives its reply's `result`, or NULL after adding a problem. */

/* studio_files.c */
json_t *studio_maps(studio_server *self, const json_t *asked);
json_t *studio_script(studio_server *self, const json_t *asked);
json_t *studio_text(studio_server *self, const json_t *asked);
json_t *studio_table(studio_server *self, const json_t *asked);
json_t *studio_cases(studio_server *self, const json_t *asked);

/* studio_round.c */
json_t *studio_round(studio_server *self, const json_t *asked);
json_t *studio_plan(studio_server *self, const json_t *asked);
json_t *studio_scene(studio_server *self, const json_t *asked);
json_t *studio_play(studio_server *self, const json_t *asked);
json_t *studio_cut(studio_server *self, const json_t *asked);
json_t *studio_test(studio_server *self, const json_t *asked);
void studio_forget_round(studio_server *self);

/* A request's text for a key, or "". */
const char *text_asked(const json_t *asked, const char *key);

#endif
