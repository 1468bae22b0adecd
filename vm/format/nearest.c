/* "Did you mean": edit distance, where swapping two neighbours counts as one slip. */
#include "vm/format/symbols.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WORD_BYTES = 80 };

static int distance_between(const char *a, int a_length, const char *b, int b_length) {
    int rows[3][MAX_WORD_BYTES + 1] = {{0}};
    for (int j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3];
        const int *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            int change = ets_lower(a[i - 1]) != ets_lower(b[j - 1]);
            row[j] = ets_min(ets_min(above[j], row[j - 1]) + 1, above[j - 1] + change);
            if (i > 1 && j > 1 && ets_lower(a[i - 1]) == ets_lower(b[j - 2]) &&
                ets_lower(a[i - 2]) == ets_lower(b[j - 1])) {
                row[j] = ets_min(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void ets_nearest_offer(ets_nearest *nearest, const char *candidate) {
    if (!candidate || strlen(candidate) > MAX_WORD_BYTES ||
        strlen(nearest->word) > MAX_WORD_BYTES) {
        return;
    }
    int length = (int)strlen(nearest->word);
    int candidate_length = (int)strlen(candidate);
    int allowed = ets_min((length + 1) / 4, 3);
    if (abs(length - candidate_length) > allowed) {
        return;
    }
    int distance = distance_between(nearest->word, length, candidate, candidate_length);
    if (distance > allowed) {
        return;
    }
    nearest->has_rival |= nearest->best && !ets_same_name(nearest->best, candidate);
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

const char *ets_nearest_in(ets_arena *arena, const char *list, const char *word) {
    static const char marks[] = " []|";
    ets_nearest nearest = {.word = word};
    for (list += strspn(list, marks); *list; list += strspn(list, marks)) {
        size_t length = strcspn(list, marks);
        ets_nearest_offer(&nearest, ets_arena_copy(arena, list, length));
        list += length;
    }
    return nearest.best;
}
