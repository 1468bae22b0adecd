/* Bezier curves, measured in single precision and in the game's order, so that times agree to the
 * millisecond. */
#include "vm/motion.h"

#include <math.h>
#include <string.h>

enum { MAX_CONTROLS = 4 };

typedef struct {
    float points[MAX_CONTROLS + 2][3];
    int count;
} curve;

float ets_length_of(const float vector[3]) {
    return sqrtf(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

/* An unknown definition counts as the world's origin. */
static void add_point(const ets_vm *vm, curve *bezier, ets_ref definition) {
    ets_value origin = {.vector = {0, 0, 0}};
    if (definition) {
        origin = ets_value_of(ets_definition_at(vm, definition), ETS_KEY_ORIGIN);
    }
    memcpy(bezier->points[bezier->count++], origin.vector, sizeof origin.vector);
}

/* A spline whose target is no spline is a single point. */
static curve curve_of(const ets_vm *vm, ets_ref spline) {
    static const char *const controls[MAX_CONTROLS] = {"control", "control2", "control3",
                                                       "control4"};
    const ets_definition *keys = ets_definition_at(vm, spline);
    ets_ref next = vm->names[ets_value_of(keys, ETS_KEY_TARGET).integer].spline;
    curve bezier = {.count = 0};
    add_point(vm, &bezier, spline);
    for (int i = 0; next && i < MAX_CONTROLS && ets_class_key(keys, controls[i]); i++) {
        ets_symbol name = ets_symbols_find(&vm->symbols, ets_class_key(keys, controls[i]));
        add_point(vm, &bezier, name == ETS_NONE ? 0 : vm->names[name].marker);
    }
    if (next) {
        add_point(vm, &bezier, next);
    }
    return bezier;
}

static void point_at(curve bezier, float t, float point[3]) {
    for (int count = bezier.count; count > 1; count--) {
        for (int i = 0; i + 1 < count; i++) {
            for (int axis = 0; axis < 3; axis++) {
                bezier.points[i][axis] += t * (bezier.points[i + 1][axis] - bezier.points[i][axis]);
            }
        }
    }
    memcpy(point, bezier.points[0], sizeof bezier.points[0]);
}

void ets_spline_point(const ets_vm *vm, ets_ref spline, float t, float point[3]) {
    point_at(curve_of(vm, spline), t, point);
}

static float measure(curve bezier, float step) {
    float length = 0;
    float last[3];
    point_at(bezier, 0, last);
    /* NOLINTNEXTLINE(clang-analyzer-security.FloatLoopCounter): the game's rounding is wanted. */
    for (float t = step; t <= 1; t += step) {
        float point[3];
        point_at(bezier, t, point);
        length +=
            ets_length_of((float[]){point[0] - last[0], point[1] - last[1], point[2] - last[2]});
        memcpy(last, point, sizeof last);
    }
    return length;
}

float ets_spline_length(ets_vm *vm, ets_ref spline, bool in_sixteenths) {
    if (vm->state->loading) {
        return 0; /* the game measures after the last entity has spawned */
    }
    float *length = &vm->spline_lengths[2 * (spline - 1) + in_sixteenths];
    if (*length == 0) {
        *length = measure(curve_of(vm, spline), in_sixteenths ? 1.0F / 16 : 0.01F);
    }
    return *length;
}
