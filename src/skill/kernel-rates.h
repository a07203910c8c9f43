#ifndef HMCFIT_SKILL_KERNEL_RATES_H
#define HMCFIT_SKILL_KERNEL_RATES_H

/* A vector of the cells that skill/rates.h describes. */

#include "math/kernel-link.h"
#include "skill/rates.h"

/* A row, with its exponentials taken. */
typedef struct {
  row_curve tries, outcomes;
  float weight, try_odds, outcome_odds, shown, log_shown, stray;
} ready_row;

INLINE ready_row make_ready(const rate_row *row) {
  const floats logs = {
      row->log_weight, -row->tries.level * row->tries.inverse_sigma,
      row->log_shown - row->outcomes.level * row->outcomes.inverse_sigma,
      row->log_shown};
  const floats own = power_of_two(logs * LOG2_E);
  return (ready_row){row->tries, row->outcomes, own[0],         own[1],
                     own[2],     own[3],        row->log_shown, row->stray};
}

/* Sums of the slopes by z, times the columns' inverse sigmas and times z. */
typedef struct {
  floats by_level, by_log_inverse_sigma;
} curve_slopes;

typedef struct {
  running_product product;
  floats value, by_log_weight, by_stray, by_log_shown;
  curve_slopes tries, outcomes;
} running_rates;

INLINE floats distance(row_curve row, const column_curves *columns, size_t at,
                       const curve_form form) {
  if (form == BY_ODDS_ALONE) return (floats){0};
  const floats gap = row.level - load_floats(columns->level + at);
  return gap * times_column(row.inverse_sigma,
                            form == BY_ODDS ? NULL : columns->inverse_sigma,
                            at);
}

INLINE void add_slopes(curve_slopes *sum, const column_curves *columns,
                       size_t at, floats z, floats by_z,
                       const curve_form form) {
  sum->by_level += form < BY_ODDS && columns->inverse_sigma
                       ? by_z * load_floats(columns->inverse_sigma + at)
                       : by_z;
  if (form != BY_ODDS_ALONE) sum->by_log_inverse_sigma += by_z * z;
}

/* The rate that skill earns, and its derivative by z. */
typedef struct {
  floats z, rate, slope;
} earned_rate;

INLINE earned_rate earned_at(const ready_row *row, const rate_run *run,
                             size_t at, floats weight, const curve_form form) {
  const floats z = distance(row->tries, &run->tries, at, form);
  if (form >= BY_ODDS) {
    const floats chance = 1.0F / (1.0F + row->try_odds *
                                             load_floats(run->tries.odds + at)),
                 rate = weight * chance;
    return (earned_rate){z, rate, rate - rate * chance};
  }
  const link_tail tail = tail_of(z, form == LOGIT);
  return (earned_rate){z, weight * lower_tail(tail),
                       weight * tail.decay *
                           density_factor(tail, form == LOGIT)};
}

INLINE floats chance_of_any(floats rate, floats stray) {
  return one_less_power_of_two(
      at_least(rate * -LOG2_E - stray * LOG2_E, -84.0F));
}

/* The slopes of a term whose slope by the earned rate is `by_rate`. */
INLINE void add_tries(running_rates *sum, const rate_run *run, size_t at,
                      earned_rate earned, floats by_rate,
                      const curve_form form) {
  sum->by_log_weight += by_rate * earned.rate;
  add_slopes(&sum->tries, &run->tries, at, earned.z, by_rate * earned.slope,
             form);
}

/* For the term log(any) + linear * rate, where `any` is the chance of a record,
 * or 1 in a lane that has none. The caller takes the log. */
INLINE void add_records(running_rates *sum, const rate_run *run, size_t at,
                        earned_rate earned, floats any, floats linear,
                        const curve_form form) {
  const floats by_stray = 1.0F / any - 1.0F;
  sum->value += linear * earned.rate;
  if (form != BY_ODDS_ALONE) sum->by_stray += by_stray;
  add_tries(sum, run, at, earned, by_stray + linear, form);
}

/* The outcomes' chances are factor * 2^power. */
typedef struct {
  floats factor, power, by_z, by_log_shown;
} outcome_terms;

INLINE outcome_terms outcomes_by_odds(floats against, ints won) {
  const floats solve = 1.0F / (1.0F + against),
               by_z = keep(won, splat(1)) - solve;
  return (outcome_terms){
      solve * choose(won, splat(1), against), {0}, by_z, -by_z};
}

/* Under the logit link, `shown` only shifts the log odds. */
INLINE outcome_terms logit_outcomes(floats log_odds, ints won) {
  const link_tail tail = tail_of(log_odds, true);
  const ints surprising = ~(negative_lanes(log_odds) ^ won);
  const floats miss = choose(surprising, tail.rest, tail.decay * tail.rest),
               by_z = choose(won, miss, -miss);
  return (outcome_terms){
      tail.rest, keep(surprising, tail_power(log_odds, true)), by_z, -by_z};
}

INLINE outcome_terms probit_outcomes(floats z, float shown, ints won) {
  const link_tail tail = tail_of(z, false);
  const ints surprising = ~(negative_lanes(z) ^ won);
  const floats density = density_factor(tail, false),
               slope = tail.decay * density;
  const floats chance = lower_tail(tail), either = shown + (1 - shown) * chance;
  const floats own =
      choose(surprising, tail.rest, 1.0F - tail.decay * tail.rest);
  const floats inverse = 1.0F / (own * either), over_either = own * inverse;
  const floats pull = choose(surprising, density, slope) * either * inverse;
  return (outcome_terms){
      own * over_either * choose(won, splat(1), splat(shown)),
      keep(surprising, tail_power(z, false)),
      choose(won, pull, -pull) - (1 - shown) * slope * over_either,
      keep(~won, splat(1)) - shown * (1.0F - chance) * over_either};
}

/* Returns the factor, for the caller's product. */
INLINE floats add_outcomes(running_rates *sum, const ready_row *row,
                           const rate_run *run, size_t at, ints lanes, ints won,
                           const curve_form form) {
  const floats z = distance(row->outcomes, &run->outcomes, at, form);
  const outcome_terms own =
      form == PROBIT ? probit_outcomes(z, row->shown, won)
      : form == LOGIT
          ? logit_outcomes(z - row->log_shown, won)
          : outcomes_by_odds(
                row->outcome_odds * load_floats(run->outcomes.odds + at), won);
  if (form < BY_ODDS) sum->product.power += keep(lanes, own.power);
  if (form != BY_ODDS_ALONE) sum->by_log_shown += keep(lanes, own.by_log_shown);
  add_slopes(&sum->outcomes, &run->outcomes, at, z, keep(lanes, own.by_z),
             form);
  return own.factor;
}

INLINE four_floats member_slopes(const running_rates *sum,
                                 const rate_row *row) {
  return sum_four(sum->tries.by_level * row->tries.inverse_sigma,
                  sum->outcomes.by_level * row->outcomes.inverse_sigma,
                  sum->by_log_weight, sum->by_stray);
}

INLINE rate_sum finish_rates(const running_rates *sum, const rate_row *row) {
  const four_floats own = member_slopes(sum, row),
                    shared = sum_four(sum->tries.by_log_inverse_sigma,
                                      sum->outcomes.by_log_inverse_sigma,
                                      sum->by_log_shown, (floats){0});
  return (rate_sum){total_log(&sum->product, sum->value),
                    own[0],
                    own[1],
                    own[2],
                    own[3],
                    -shared[0],
                    -shared[1],
                    shared[2]};
}

/* Calls `function`, with the row's form as a constant after the other
 * arguments. */
#define WITH_FORM(row, function, ...)                                          \
  ((row)->form == BY_ODDS_ALONE ? function(__VA_ARGS__, BY_ODDS_ALONE)         \
   : (row)->form == BY_ODDS     ? function(__VA_ARGS__, BY_ODDS)               \
   : (row)->form == LOGIT       ? function(__VA_ARGS__, LOGIT)                 \
                                : function(__VA_ARGS__, PROBIT))

#endif
