#ifndef HMCFIT_POSTERIOR_RELABEL_H
#define HMCFIT_POSTERIOR_RELABEL_H

#include "math/matrix.h"

/* Each method describes a draw by a matrix with a column a label, and orders
 * the columns to have the largest inner product with a target:
 *
 *             a draw's columns      the target's
 *   Stephens  memberships           the log of their mean, until it settles
 *   ECR       likeliest allocation  the pivot draw's
 *   PRA       parameters            the pivot draw's
 *   ordering  one parameter         1, 2, 3, ...
 */
typedef struct matcher matcher;

matcher *matcher_new(size_t labels);

/* For each slot, the label that moves there. It lasts until the next call. */
const size_t *match_labels(matcher *self, const matrix *draw,
                           const matrix *target);

/* Of the last match: the least by which a label prefers its slot to any other.
 */
double match_margin(const matcher *self, size_t labels);

/* The most that any margin can have fallen, as the target went from one to the
 * other. */
double target_drift(const matrix *from, const matrix *to);

/* Sets each row's largest entry to 1, and the others to 0. */
void harden(const matrix *responsibilities);

/* Turns sums of memberships into Stephens's target. */
void take_mean_logs(const matrix *sums, double draws);

#endif
