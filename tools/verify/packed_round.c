#include "tools/verify/packed_round.h"

enum { WORD = sizeof(uint32_t), STRIDE = 64 };

uint32_t *round_pack_room(const referee_input *shared) {
    return allocate(
        2 * (ets_vm_snapshot_size(shared->ready) / WORD) + referee_memory_size(shared) + 1, WORD);
}

/* After the referee's memory come pairs: the place of a word that differs, and that word. */
packed_round *round_pack(const search_round *from, uint32_t *room) {
    size_t size = 0;
    const char *state = ets_vm_state(from->vm, &size);
    const char *original = from->rules->base;
    size_t used = referee_memory_size(from->rules->shared);
    memcpy(room, from->round->judge.memory, used * WORD);
    for (size_t start = 0; start < size; start += STRIDE) {
        bool is_whole = start + STRIDE <= size;
        if (is_whole && memcmp(state + start, original + start, STRIDE) == 0) {
            continue;
        }
        for (size_t at = start; at < (is_whole ? start + STRIDE : size); at += WORD) {
            if (memcmp(state + at, original + at, WORD) != 0) {
                room[used++] = (uint32_t)at;
                memcpy(&room[used++], state + at, WORD);
            }
        }
    }
    packed_round *packed = allocate(1, sizeof *packed + used * WORD);
    packed->size = (uint32_t)(sizeof *packed + used * WORD);
    packed->words = (uint32_t)(size / WORD);
    memcpy(packed->data, room, used * WORD);
    return packed;
}

void round_unpack(const packed_round *packed, search_round *into, checkpoint *point) {
    const model *rules = into->rules;
    if (!point->state) {
        driver_save(into->round, point);
    }
    size_t at = referee_memory_size(rules->shared);
    memcpy(point->memory, packed->data, at * WORD);
    memcpy(point->state, rules->base, (size_t)packed->words * WORD);
    for (; at < (packed->size - sizeof *packed) / WORD; at += 2) {
        memcpy((char *)point->state + packed->data[at], &packed->data[at + 1], WORD);
    }
    driver_restore(into->round, point);
}
