/* A few words on each status, and on each failure. */
#include "vm/format/arena.h"
#include "vm/format/failures.h"

const char *ets_status_text(ets_status status) {
    static const char *const texts[] = {
        [ETS_OK] = "no error",         [ETS_NO_MEMORY] = "out of memory",
        [ETS_TOO_LARGE] = "too large", [ETS_INVALID] = "invalid argument",
        [ETS_NOT_FOUND] = "not found",
    };
    return (size_t)status < ETS_COUNT_OF(texts) ? texts[status] : "unknown status";
}

const char *ets_failure_text(ets_failure failure, bool is_at_line, bool is_certain) {
    static const char *const texts[][2][2] = {
        [ETS_NO_FAILURE] = {{"", ""}, {"", ""}},
        [ETS_NO_LOAD] = {{"; the map would not load", "; the map does not load"},
                         {"; the map would not load", "; the map does not load"}},
        [ETS_STOPS] = {{"; the server would stop", "; the server stops"},
                       {"; the server would stop here", "; the server stops when this line runs"}},
        [ETS_CRASHES] = {{"; the server would crash", "; the server crashes"},
                         {"; the server would crash here",
                          "; the server crashes when this line runs"}},
        [ETS_HANGS] = {{"; the server would hang", "; the server hangs"},
                       {"; the server would hang here", "; the server hangs when this line runs"}},
    };
    return texts[failure][is_at_line][is_certain];
}
