/* Radiant's .map: entity text with brushes and patches nested in it. This gives the entities that
 * the map compiler, q3map2, would write into the BSP. */
#include "tools/formats/map_builder.h"

#define COMPILED_AWAY "func_group group_info misc_model _decal _skybox light lightJunior"

typedef struct {
    map_builder builder; /* first, so that read_entity can find the rest */
    box_list models;     /* by number; the world is the first */
} radiant_reader;

/* What the brushes and patches of one entity come to. */
typedef struct {
    bool has_model;
    brush_box model, origin;
    int unmeasured_line; /* of a brush that has too many faces, or 0 */
} entity_shape;

/* Unlike the game, the compiler takes a brace or bracket only when it stands alone. */
static bool token_is(const token_reader *tokens, char c) {
    return tokens->length == 1 && tokens->text[0] == c && !tokens->quoted;
}

static bool is_number(const char *word) {
    char *end;
    (void)strtod(word, &end);
    return !*end;
}

/* Reads `x y z )`. */
static bool read_point(token_reader *tokens, brush_point *point) {
    for (int axis = 0; axis < 3; axis++) {
        tokens_next(tokens);
        point->at[axis] = strtod(tokens->text, NULL);
    }
    return tokens_next(tokens) && token_is(tokens, ')');
}

typedef enum { BRUSH_MEASURED, BRUSH_BROKEN, BRUSH_OVER_LIMIT } brush_outcome;

/* Reads a brush again for its faces. Each starts with three points and has one shader, whose name
 * is the only word there that is neither a number nor a bracket. */
static brush_outcome measure_brush(token_reader tokens, brush_box *box) {
    brush_face faces[MAX_BRUSH_FACES];
    int count = 0;
    int points = 0;
    while (tokens_next(&tokens) && !token_is(&tokens, '}')) {
        if (token_is(&tokens, '(') && points < 3) {
            if (count == MAX_BRUSH_FACES) {
                return BRUSH_OVER_LIMIT;
            }
            if (!read_point(&tokens, &faces[count].points[points++])) {
                return BRUSH_BROKEN;
            }
        } else if (points == 3 && tokens.length > 1 && !is_number(tokens.text)) {
            count++;
            points = 0;
        }
    }
    return box_add_brush(box, faces, count) ? BRUSH_MEASURED : BRUSH_BROKEN;
}

/* Each control point is `( x y z u v )`, and so is the header before them. */
static void measure_patch(token_reader tokens, brush_box *box) {
    enum { NUMBERS_OF_A_POINT = 5 };
    brush_point point = {{0}};
    int numbers = 0;
    for (int lists = 0; tokens_next(&tokens);) {
        if (token_is(&tokens, '(') || token_is(&tokens, ')')) {
            if (token_is(&tokens, ')') && numbers >= NUMBERS_OF_A_POINT && lists++ > 0) {
                box_add_point(box, point);
            }
            numbers = 0;
        } else if (numbers++ < 3) {
            point.at[numbers - 1] = strtod(tokens.text, NULL);
        }
    }
}

/* Keys come before brushes in any file that an editor has written. */
static bool needs_size(const map_builder *builder) {
    const ets_pair *classname = map_find_pair(builder, "classname");
    return builder->file->entities.count > 0 &&
           !(classname && is_one_of(classname->value, COMPILED_AWAY));
}

/* Reads a brush or a patch, from after its opening brace. */
static bool read_shape(map_builder *builder, entity_shape *shape) {
    token_reader *tokens = &builder->tokens;
    const char *start = tokens->next;
    int line = tokens->line;
    bool is_origin = false;
    bool is_patch = false;
    for (int depth = 1; depth > 0;) {
        if (!tokens_next(tokens)) {
            return map_fail_unclosed(builder);
        }
        depth += token_is(tokens, '{') - token_is(tokens, '}');
        if (tokens->text[0] >= 'A') {
            is_origin = is_origin || same_name(tokens->text, "common/origin");
            is_patch = is_patch || has_prefix(tokens->text, "patchDef");
        }
    }
    token_reader again;
    tokens_open(&again, start, (size_t)(tokens->next - start));
    if (!is_origin || is_patch) {
        shape->has_model = true;
        if (!needs_size(builder)) {
            return true;
        }
        if (is_patch) {
            measure_patch(again, &shape->model);
        } else if (measure_brush(again, &shape->model) == BRUSH_OVER_LIMIT) {
            shape->unmeasured_line = line;
        }
        return true;
    }
    shape->origin = (brush_box){0};
    return measure_brush(again, &shape->origin) == BRUSH_MEASURED ||
           map_fail(builder, line, "this origin brush is not a closed shape of up to %d faces",
                    MAX_BRUSH_FACES);
}

static const char *without_final_blanks(map_builder *builder, const char *text) {
    size_t length = strlen(text);
    while (length > 0 && (unsigned char)text[length - 1] <= ' ') {
        length--;
    }
    return text[length] ? map_copy_text(builder, text, length) : text;
}

static bool read_pair(map_builder *builder) {
    int line = builder->tokens.line;
    if (!map_read_pair(builder)) {
        return false;
    }
    ets_pair *pair = &builder->file->pairs.items[builder->file->pairs.count - 1];
    if (builder->tokens.next_line != line) {
        return map_fail(builder, line,
                        "the key \"%.40s\" and its value must be on one line; is a quote missing?",
                        pair->key);
    }
    pair->key = without_final_blanks(builder, pair->key);
    pair->value = without_final_blanks(builder, pair->value);
    if (!pair->key[0] || !pair->value[0]) {
        builder->file->pairs.count--;
    }
    return true;
}

/* Takes `value` over. */
static void set_pair(map_builder *builder, const char *key, char *value) {
    ets_pair pair = {key, map_copy_text(builder, value, strlen(value))};
    free(value);
    ets_pair *existing = map_find_pair(builder, key);
    if (existing) {
        *existing = pair;
    } else {
        LIST_ADD(builder->file->pairs, pair);
    }
}

static bool finish_entity(radiant_reader *reader, const entity_shape *shape) {
    map_builder *builder = &reader->builder;
    if (builder->file->entities.count == 0) {
        return map_keep_entity(builder);
    }
    const ets_pair *classname = map_find_pair(builder, "classname");
    if (classname && is_one_of(classname->value, COMPILED_AWAY)) {
        map_drop_entity(builder);
        return true;
    }
    if (shape->unmeasured_line && classname && slides_by_its_size(classname->value)) {
        return map_fail(builder, shape->unmeasured_line,
                        "this brush has over %d faces, so the size of its %s is not known; split "
                        "the brush, or use the compiled .bsp",
                        MAX_BRUSH_FACES, classname->value);
    }
    if (shape->origin.has_points) {
        const double *low = shape->origin.low.at;
        const double *high = shape->origin.high.at;
        set_pair(builder, "origin",
                 format_text("%.7g %.7g %.7g", (low[0] + high[0]) / 2, (low[1] + high[1]) / 2,
                             (low[2] + high[2]) / 2));
    }
    if (shape->has_model) {
        set_pair(builder, "model", format_text("*%zu", reader->models.count));
        LIST_ADD(reader->models, shape->model);
    }
    return map_keep_entity(builder);
}

static bool read_entity(map_builder *builder) {
    token_reader *tokens = &builder->tokens;
    tokens->plain_backslashes = true;
    entity_shape shape = {0};
    while (tokens_next(tokens)) {
        if (token_is(tokens, '}')) {
            return finish_entity((radiant_reader *)builder, &shape);
        }
        if (!(token_is(tokens, '{') ? read_shape(builder, &shape) : read_pair(builder))) {
            return false;
        }
    }
    return map_fail_unclosed(builder);
}

bool map_file_from_radiant(const char *name, const char *bytes, size_t length, map_file *file,
                           diagnostic_list *errors) {
    radiant_reader reader = {.builder = {.file = file, .errors = errors}};
    LIST_ADD(reader.models, (brush_box){0});
    bool read = map_build(&reader.builder, name, bytes, length, read_entity);
    if (read) {
        map_file_set_sizes(file, &reader.models);
    }
    free(reader.models.items);
    return read;
}
