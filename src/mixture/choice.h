#ifndef HMCFIT_MIXTURE_CHOICE_H
#define HMCFIT_MIXTURE_CHOICE_H

#include <stddef.h>

/* Choosing a component by weights that are `stride` apart. It is kept free of
 * branches, which would be mispredicted. */

/* The one whose stretch holds `place`, when they are laid end to end. */
static inline size_t choice_at(const double *weights, size_t stride,
                               size_t count, double place) {
  size_t passed = 0;
  for (size_t k = 0; k + 1 < count; k++)
    passed += (place -= weights[k * stride]) > 0;
  return passed;
}

/* Takes a `uniform` place within the `held` one's stretch, and goes as far from
 * the other end. That leaves the chances invariant, and moves more often than a
 * fresh draw. */
static inline size_t reflected_choice(const double *weights, size_t stride,
                                      size_t count, size_t held,
                                      double uniform) {
  double place = uniform * weights[held * stride];
  for (size_t k = 1; k < count; k++) place += (k > held) * weights[k * stride];
  return choice_at(weights, stride, count, place);
}

#endif
