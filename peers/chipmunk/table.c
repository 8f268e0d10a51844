/* Generational handles for Chipmunk's pointers. */

#include "adapter.h"

bool table_insert(Table *table, void *item, physlab_handle *handle) {
    if (table->living == table->capacity) {
        uint32_t capacity = 2 * table->capacity + 16;
        struct Slot *slots = realloc(table->slots, capacity * sizeof *slots);
        if (!slots) return false;
        table->slots = slots;
        table->capacity = capacity;
    }
    uint32_t index;
    if (table->living < table->count) {
        index = table->first_free;
        table->first_free = table->slots[index].next_free;
    } else {
        index = table->count++;
        table->slots[index].generation = 0;
    }
    table->slots[index].item = item;
    table->living++;
    *handle = (physlab_handle)index << 32 | table->slots[index].generation;
    return true;
}

void table_remove(Table *table, physlab_handle handle) {
    struct Slot *slot = &table->slots[handle >> 32];
    *slot = (struct Slot){NULL, slot->generation + 1, table->first_free};
    table->first_free = (uint32_t)(handle >> 32);
    table->living--;
}

void *table_get(const Table *table, physlab_handle handle) {
    if (handle >> 32 >= table->count) return NULL;
    const struct Slot *slot = &table->slots[handle >> 32];
    return slot->generation == (uint32_t)handle ? slot->item : NULL;
}
