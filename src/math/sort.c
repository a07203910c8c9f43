#include "math/sort.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "math/scalar.h"
#include "runtime/host.h"

enum { DIGIT_BITS = 11, DIGITS = 3, BUCKETS = 1 << DIGIT_BITS };

/* Unsigned order of the key follows the order of the value, with ties. */
static uint32_t coarse_key(double value) {
  const float rounded = (float)clamp(value, -FLT_MAX, FLT_MAX) + 0.0F;
  uint32_t key;
  memcpy(&key, &rounded, sizeof key);
  return key ^ ((0U - (key >> 31U)) | 0x80000000U);
}

static uint32_t digit(uint32_t key, unsigned place) {
  return (key >> (place * DIGIT_BITS)) & (BUCKETS - 1U);
}

static int by_value(const void *a, const void *b) {
  const double x = ((const ranked *)a)->value, y = ((const ranked *)b)->value;
  return (x > y) - (x < y);
}

static void settle_ties(ranked *items, size_t count) {
  for (size_t i = 1; i < count; i++) {
    if (items[i].value >= items[i - 1].value) continue;
    size_t first = i - 1, end = i + 1;
    while (first > 0 && items[first - 1].key == items[i].key) first--;
    while (end < count && items[end].key == items[i].key) end++;
    qsort(items + first, end - first, sizeof *items, by_value);
    i = end - 1;
  }
}

/* A radix sort on single-precision keys, which leaves few ties to settle. */
void sort_values(const double *x, size_t count, ranked *sorted, ranked *spare) {
  uint32_t offsets[DIGITS][BUCKETS] = {{0}};
  ranked *from = spare, *to = sorted;
  for (size_t i = 0; i < count; i++) {
    const uint32_t key = coarse_key(x[i] - x[0]);
    from[i] = (ranked){x[i], (uint32_t)i, key};
    offsets[0][digit(key, 0)]++;
    offsets[1][digit(key, 1)]++;
    offsets[2][digit(key, 2)]++;
  }
  for (unsigned place = 0; place < DIGITS; place++) {
    uint32_t *offset = offsets[place], total = 0;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
      const uint32_t size = offset[bucket];
      offset[bucket] = total;
      total += size;
    }
    for (size_t i = 0; i < count; i++) {
      to[offset[digit(from[i].key, place)]++] = from[i];
    }
    ranked *emptied = from;
    from = to;
    to = emptied;
  }
  settle_ties(sorted, count);
}

void rank_rows(const double *x, size_t rows, size_t columns, double *ranks) {
  double *values = NEW(double, columns);
  ranked *sorted = NEW(ranked, columns), *spare = NEW(ranked, columns);
  for (size_t r = 0; r < rows; r++) {
    for (size_t c = 0; c < columns; c++) values[c] = x[c * rows + r];
    sort_values(values, columns, sorted, spare);
    for (size_t c = 0; c < columns; c++)
      ranks[sorted[c].index * rows + r] = (double)(columns - c);
    check_interrupt();
  }
}
