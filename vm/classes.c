#include "vm/classes.h"

#include <string.h>

const ets_class ets_classes[ETS_CLASS_COUNT] = {
#define CLASS(id, life, ...) {&(life), __VA_ARGS__},
#include "vm/classes.def"
};

static bool is_named(const ets_class *row, const char *name) {
    if (row->traits & ETS_IS_ITEM) {
        return row->traits & ETS_IS_PREFIX ? ets_name_begins(name, row->name)
                                           : ets_same_name(name, row->name);
    }
    return *name == *row->name &&
           (row->traits & ETS_IS_PREFIX ? strncmp(name, row->name, strlen(row->name)) == 0
                                        : strcmp(name, row->name) == 0);
}

static int game_class_named(const char *name) {
    for (int id = 0; name && *name && id < ETS_CLASS_COUNT; id++) {
        if (is_named(&ets_classes[id], name) && !(ets_classes[id].traits & ETS_IS_PART)) {
            return id;
        }
    }
    return ETS_CLASS_UNKNOWN;
}

bool ets_is_class(const char *name) {
    return game_class_named(name) != ETS_CLASS_UNKNOWN;
}

int ets_class_named(const ets_script *script, const char *name) {
    for (size_t i = 0; name && i < script->options.class_count; i++) {
        const ets_mod_class *added = &script->options.classes[i];
        if (ets_same_name(added->name, name)) {
            return added->like         ? game_class_named(added->like)
                   : added->is_touched ? ETS_CLASS_MOD_AREA
                   : added->may_use    ? ETS_CLASS_MOD_RELAY
                                       : ETS_CLASS_MOD_QUIET;
        }
    }
    return game_class_named(name);
}

int ets_slots_for(int class_id) {
    return class_id == ETS_CLASS_MG42 ? 3 : !(ets_classes[class_id].traits & ETS_GONE);
}
