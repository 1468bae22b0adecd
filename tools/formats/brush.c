#include "tools/formats/map_builder.h"

#include <math.h>

#define NEARLY_ZERO 1e-6

/* The points p behind it have dot(normal, p) <= distance. */
typedef struct {
    brush_point normal;
    double distance;
} plane;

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
    }
    ends[0] = mix(start, 1, along, from);
    ends[1] = mix(start, 1, along, to);
    return from <= to;
}

bool brush_centre(const brush_face *faces, int count, brush_point *centre) {
    plane planes[MAX_BRUSH_FACES];
    for (int i = 0; i < count; i++) {
        planes[i] = plane_of(&faces[i]);
    }
    brush_point low = {{INFINITY, INFINITY, INFINITY}};
    brush_point high = {{-INFINITY, -INFINITY, -INFINITY}};
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < a; b++) {
            brush_point ends[2];
            if (!find_edge(planes, count, planes[a], planes[b], ends)) {
                continue;
            }
            for (int axis = 0; axis < 3; axis++) {
                low.at[axis] = fmin(low.at[axis], fmin(ends[0].at[axis], ends[1].at[axis]));
                high.at[axis] = fmax(high.at[axis], fmax(ends[0].at[axis], ends[1].at[axis]));
            }
        }
    }
    *centre = mix(low, 0.5, high, 0.5);
    return dot(*centre, *centre) < INFINITY;
}
