#ifndef HMCFIT_MIXTURE_LABELS_H
#define HMCFIT_MIXTURE_LABELS_H

#include "mixture/pass.h"

/* See posterior/relabel.h. */
typedef enum { STEPHENS, ECR, PRA, ORDERING } relabel_method;

/* Row t of `permutations` gets the old label that moves to each slot in draw t,
 * counting from 1. ORDERING sorts by the components' value number `by`. */
void find_permutations(mixture_pass *pass, relabel_method method, size_t pivot,
                       size_t by, int *permutations);

/* The draws with each one's labels, counted from 0, in the order of its row of
 * `permutations`. Variables come in slices of one a label, but for the last. */
void permute_labels(const draws_view *from, size_t labels,
                    const int *permutations, double *to);

#endif
