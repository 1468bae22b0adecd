/* A few words on each status. */
#include "etscript.h"
#include "vm/format/failures.h"

const char *ets_status_text(ets_status status) {
    switch (status) {
    case ETS_OK:
        return "no error";
    case ETS_NO_MEMORY:
        return "out of memory";
    case ETS_TOO_LARGE:
        return "too large";
    case ETS_INVALID:
        return "invalid argument";
    case ETS_NOT_FOUND:
        return "not found";
    }
    return "unknown status";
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
    };
    return texts[failure][is_at_line][is_certain];
}
