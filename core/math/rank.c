#include "core/math/rank.h"

#include <stdbool.h>

static bool after(const double *keys, size_t a, size_t b)
{
    return keys[a] > keys[b] || (keys[a] == keys[b] && a > b);
}

/* Puts index in the place of the heap's node, and lets it sink. The root is the last in order. */
static void sink(const double *keys, size_t *heap, size_t size, size_t node, size_t index)
{
    for (size_t child = 2 * node + 1; child < size; node = child, child = 2 * node + 1) {
        child += child + 1 < size && after(keys, heap[child + 1], heap[child]);
        if (!after(keys, heap[child], index))
            break;
        heap[node] = heap[child];
    }
    heap[node] = index;
}

/* A heap of the best so far, so that a few of a million cost one pass. */
size_t *kg_smallest(kg_arena *arena, size_t count, const double *keys, size_t wanted)
{
    size_t *heap = KG_NEW(arena, size_t, wanted);
    for (size_t node = wanted; node--;)
        sink(keys, heap, wanted, node, node);
    for (size_t index = wanted; wanted && index < count; index++)
        if (after(keys, heap[0], index))
            sink(keys, heap, wanted, 0, index);
    for (size_t size = wanted; size-- > 1;) {
        const size_t last = heap[0];
        sink(keys, heap, size, 0, heap[size]);
        heap[size] = last;
    }
    return heap;
}
