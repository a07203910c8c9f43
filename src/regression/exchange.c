#include "regression/exchange.h"

#include <stdint.h>

#include "math/scalar.h"
#include "runtime/host.h"

enum { CACHED = 509, MOST_PARTNERS = 256, MOST_ASKING = 64 };

static const double LEAST_CORRELATION = 0.7;

/* A column's partners, each weighted by how alike they are, with the sign of
 * their correlation. A column with too many has none. */
typedef struct {
  size_t column_number, count; /* the first counts from 1 */
  double total;
  uint32_t *partner;
  float *weight;
} partners;

struct exchanger {
  const matrix *x;
  double *length;
  partners *cache;
};

exchanger *exchanger_new(const matrix *x) {
  const size_t slots = smaller(CACHED, x->columns),
               room = smaller(MOST_PARTNERS, x->columns);
  exchanger *self = NEW(exchanger, 1);
  *self = (exchanger){x, NEW(double, x->columns), NEW(partners, slots)};
  uint32_t *partner = NEW(uint32_t, slots * room);
  float *weight = NEW(float, slots *room);
  for (size_t i = 0; i < slots; i++)
    self->cache[i] =
        (partners){.partner = partner + i * room, .weight = weight + i * room};
  for (size_t j = 0; j < x->columns; j++)
    self->length[j] =
        sqrt(kernels()->dot(column(x, j), column(x, j), x->stride));
  return self;
}

/* It lasts until the next call. */
static const partners *partners_of(const exchanger *self, size_t j) {
  const matrix *x = self->x;
  partners *own = self->cache + j % CACHED;
  if (own->column_number == j + 1) return own;
  *own = (partners){j + 1, 0, 0, own->partner, own->weight};
  for (size_t k = 0; k < x->columns; k++) {
    const double correlation =
        kernels()->dot(column(x, j), column(x, k), x->stride) /
        (self->length[j] * self->length[k]);
    if (k == j || !(fabs(correlation) > LEAST_CORRELATION)) continue;
    if (own->count == MOST_PARTNERS) {
      own->total = 0;
      break;
    }
    own->partner[own->count] = (uint32_t)k;
    own->weight[own->count] =
        (float)(copysign(1, correlation) / (1.01 - square(correlation)));
    own->total += fabsf(own->weight[own->count++]);
  }
  return own;
}

/* A pair's weight is the same from either end, so the chances of the swap and
 * of its reverse differ only by the two columns' totals. `asking` follows the
 * swap. */
static void try_exchange(const exchanger *self, const exchange_target *target,
                         size_t *asking, size_t count, rng *random) {
  const size_t j = asking[(size_t)(rng_uniform(random) * (double)count)];
  const partners *own = partners_of(self, j);
  const double total = own->total;
  if (total == 0) return;
  size_t at = 0;
  double left = rng_uniform(random) * total;
  while (at + 1 < own->count && (left -= fabsf(own->weight[at])) > 0) at++;
  const size_t k = own->partner[at];
  const double sign = copysign(1, own->weight[at]),
               other_total = partners_of(self, k)->total;
  double *beta = target->beta;
  const double to_j = sign * beta[k], to_k = sign * beta[j],
               lambda = target->lambda[j];
  if (other_total == 0 ||
      !target->try_change(target->context, j, to_j - beta[j], k, to_k - beta[k],
                          log(other_total / total * rng_uniform(random)))) {
    return;
  }
  beta[j] = to_j;
  beta[k] = to_k;
  target->lambda[j] = target->lambda[k];
  target->lambda[k] = lambda;
  for (size_t i = 0; i < count; i++)
    asking[i] = asking[i] == j ? k : asking[i] == k ? j : asking[i];
}

/* Swaps keep the number of columns that ask, so it may set the number of tries.
 */
void exchange_columns(exchanger *self, const exchange_target *target,
                      rng *random) {
  size_t asking[MOST_ASKING], count = 0;
  for (size_t j = 0; j < self->x->columns; j++) {
    if (!(fabs(target->beta[j]) > target->threshold)) continue;
    if (count == MOST_ASKING) return;
    asking[count++] = j;
  }
  for (size_t tries = count; tries > 0; tries--) {
    /* Twins that swapped every time would be as slow as ones that never did. */
    if (rng_uniform(random) < 0.7)
      try_exchange(self, target, asking, count, random);
  }
}
