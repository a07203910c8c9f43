#include "mixture/families.h"

#include <string.h>

const mixture_family *find_mixture_family(const char *name) {
  static const mixture_family *const families[] = {
      &poisson_family,     &negative_binomial_family,
      &categorical_family, &dirichlet_multinomial_family,
      &gaussian_family,    NULL};
  const mixture_family *const *found = families;
  while (*found && strcmp((*found)->name, name) != 0) found++;
  return *found;
}
