#include "tools/formats/map_builder.h"

#include <math.h>

#define NEARLY_ZERO 1e-6
#define MAX_COORDINATE 1e9 /* No map is near it, and sums of such still fit a float. */

/* The points p behind it have dot(normal, p) <= distance. */
typedef struct {
    brush_point normal;
    double distance;
} plane;

brush_point point_in_text(const char *text) {
    brush_point point = {{0}};
    for (int axis = 0; text && axis < 3; axis++) {
        char *end;
        point.at[axis] = strtod(text, &end);
        text = end;
    }
    return point;
}

bool is_in_range(brush_point point) {
    return !FIND_ROW(each, point.at, !(fabs(*each) <= MAX_COORDINATE));
}

static double dot(brush_point a, brush_point b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static brush_point cross(brush_point a, brush_point b) {
    return (brush_point){{a.at[1] * b.at[2] - a.at[2] * b.at[1],
                          a.at[2] * b.at[0] - a.at[0] * b.at[2],
                          a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

/* a * s + b * t */
static brush_point mix(brush_point a, double s, brush_point b, double t) {
    return (brush_point){
        {a.at[0] * s + b.at[0] * t, a.at[1] * s + b.at[1] * t, a.at[2] * s + b.at[2] * t}};
}

/* Three points in a line give a plane with no normal, which cuts nothing off. */
static plane plane_of(const brush_face *face) {
    const brush_point *p = face->points;
    brush_point normal = cross(mix(p[0], 1, p[1], -1), mix(p[2], 1, p[1], -1));
    double length = sqrt(dot(normal, normal));
    normal = mix(normal, length > NEARLY_ZERO ? 1 / length : 0, normal, 0);
    return (plane){normal, dot(normal, p[0])};
}

/* The ends of the edge along which planes `a` and `b` meet; false if the brush has no such edge. */
static bool find_edge(const plane *planes, int count, plane a, plane b, brush_point ends[2]) {
    brush_point along = cross(a.normal, b.normal);
    double square = dot(along, along);
    if (square < NEARLY_ZERO) {
        return false;
    }
    brush_point start = mix(cross(b.normal, along), a.distance / square, cross(along, a.normal),
                            b.distance / square);
    double from = -INFINITY;
    double to = INFINITY;
    for (int i = 0; i < count; i++) {
        double rate = dot(planes[i].normal, along);
        double room = planes[i].distance - dot(planes[i].normal, start);
        if (rate > NEARLY_ZERO) {
            to = fmin(to, room / rate);
        } else if (rate < -NEARLY_ZERO) {
            from = fmax(from, room / rate);
        } else if (room < -NEARLY_ZERO) {
            return false;
        }
        if (from > to) {
            return false;
        }
    }
    ends[0] = mix(start, 1, along, from);
    ends[1] = mix(start, 1, along, to);
    return true;
}

void box_add_point(brush_box *box, brush_point point) {
    for (int axis = 0; axis < 3; axis++) {
        double at = point.at[axis];
        box->low.at[axis] = box->has_points ? fmin(box->low.at[axis], at) : at;
        box->high.at[axis] = box->has_points ? fmax(box->high.at[axis], at) : at;
    }
    box->has_points = true;
}

bool box_add_brush(brush_box *box, const brush_face *faces, int count) {
    plane planes[MAX_BRUSH_FACES];
    for (int i = 0; i < count; i++) {
        planes[i] = plane_of(&faces[i]);
    }
    brush_box own = {0};
    bool is_closed = true;
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < a; b++) {
            brush_point ends[2];
            if (find_edge(planes, count, planes[a], planes[b], ends)) {
                is_closed = is_closed && isfinite(dot(ends[0], ends[0]) + dot(ends[1], ends[1]));
                box_add_point(&own, ends[0]);
                box_add_point(&own, ends[1]);
            }
        }
    }
    if (own.has_points && is_closed) {
        box_add_point(box, own.low);
        box_add_point(box, own.high);
    }
    return own.has_points && is_closed;
}
