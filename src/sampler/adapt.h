#ifndef HMCFIT_SAMPLER_ADAPT_H
#define HMCFIT_SAMPLER_ADAPT_H

#include <stdbool.h>
#include <stddef.h>

/* Warm-up is a run of doubling windows, after each of which the scales are
 * estimated afresh, and a last stretch that tunes step sizes alone. */
typedef struct {
  bool adapting, measuring, closes_window, is_last;
} warmup_phase;

warmup_phase warmup_phase_at(size_t iteration, size_t warmup);

/* Running moments of one coordinate and its gradient. */
typedef struct {
  double count, mean, squares, gradient_mean, gradient_squares;
} moments;

void moments_add(moments *self, double x, double gradient);

/* The geometric mean of the draws' sd and the sd that the gradients imply, as
 * in nutpie: for a normal target two draws give it exactly. `fallback` is for a
 * coordinate that has not moved. */
double moments_scale(const moments *self, double fallback);

/* Hoffman and Gelman's dual averaging of the log step size. */
typedef struct {
  double count, anchor, mean_shortfall, mean_log_step;
} step_tuner;

step_tuner step_tuner_new(double step);
double step_tuner_next(step_tuner *self, double shortfall);
double step_tuner_result(const step_tuner *self);

#endif
