#include "models/skill-leap.h"

#include "math/scalar.h"

/* Past this many tries, a user's posterior is nearly normal. */
static const double MOST_TRIES = 100;

/* A leap's sd, in rough posterior sds of the skill. */
static const double LEAP = 2.5;

typedef struct {
  double centre, sd;
} ridge_section;

/* The logit of q_skip at one skill, roughly. If r is the chance of trying, its
 * density goes as r^(tries + 1) (1 - r)^prior_skips exp(-r missed). */
static ridge_section section_at(row_reader *rows, double skill, double tries) {
  const double missed = fmax(row_missed_solves(rows, skill), 0);
  const double sum = missed + tries + (1 + rows->judge->spec.prior_skips);
  const double r =
      2 * (tries + 1) / (sum + sqrt(square(sum) - 4 * missed * (tries + 1)));
  const double curvature = r * (1 - r) * (sum - 2 * r * missed);
  return (ridge_section){log((1 - r) / r), 1 / sqrt(curvature)};
}

double leap_along_ridge(row_reader *rows, rng *random, double *x) {
  const judge *data = rows->judge;
  const judge_side *users = &data->sides[USERS];
  const size_t user = rows->member;
  const double tries = users->tried[user];
  const bool has_easy_cells = users->spec.bounds[user * ROW_BOUNDS] > 0;
  if (has_easy_cells || tries > MOST_TRIES) return NAN;
  double *skill = x + users->level_at[user],
         *skip = x + users->spec.odds_at + user;
  const ridge_section from = section_at(rows, *skill, tries);
  *skill += LEAP * exp(x[data->spec.skill_population + 1]) / sqrt(tries + 1) *
            rng_normal(random);
  const ridge_section to = section_at(rows, *skill, tries);
  *skip = to.centre + (*skip - from.centre) * to.sd / from.sd;
  return log(to.sd / from.sd);
}
