#ifndef HMCFIT_EXAM_DENSITY_H
#define HMCFIT_EXAM_DENSITY_H

#include "model.h"

typedef struct {
  size_t people, items;
  const double *sign; /* people by items: 1 right, -1 wrong, 0 not shown */
  const double *skill_guess;
  size_t anchor; /* the item whose discrimination is positive, which orients the
                     scale */
  bool is_common, has_guessing;
} exam_spec;

/* The coordinates are the skills and then those that start at these places: the
 * discriminations, the intercepts, the logits of guessing, and the mean and log
 * sd of the intercepts and of any separate discriminations. */
typedef struct {
  exam_spec spec;
  size_t slope, intercept, guess, of_intercepts, of_slopes, dim;
  const float *by_person, *by_item;
} exam;

/* The values of a point, in single precision. */
typedef struct {
  const exam *data;
  float *skills, *slopes, *intercepts, *guesses;
  size_t selected;
  double *moved, *unused_gradient;
} exam_work;

void *exam_work_new(const void *data);
void load_skills(void *work, const double *x);
void load_items(void *work, const double *x);

/* Each adds to `gradient`. The first two are for the selected person or item,
 * once the other side is loaded, and the third is for all the items. */
double person_density(void *work, const double *x, double *gradient);
double item_density(void *work, const double *x, double *gradient);
double items_density(void *work, const double *x, double *gradient);
double item_priors(void *work, const double *x, double *gradient);
double skill_priors(const exam *data, const double *x, double *gradient);

#endif
