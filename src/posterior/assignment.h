#ifndef HMCFIT_POSTERIOR_ASSIGNMENT_H
#define HMCFIT_POSTERIOR_ASSIGNMENT_H

#include <stddef.h>

typedef struct assignment assignment;

assignment *assignment_new(size_t size);

/* Gives each slot its own label, so that the sum of gain[label * size + slot]
 * is largest. Gains must be finite. */
void assign_labels(assignment *self, const double *gain, size_t *label_in);

#endif
