#include "skill/skip-proposal.h"

#include "math/scalar.h"

/* Past this many tries, a user's posterior is nearly normal. */
static const double MOST_TRIES = 100;

/* A proposal's sd, in rough posterior sds of the skill. */
static const double PROPOSAL_SD = 2.5;

typedef struct {
  double centre, sd;
} ridge_section;

/* The logit of q_skip at one skill, roughly. If r is the chance of trying, its
 * density goes as r^(tries + 1) (1 - r)^prior_skips exp(-r missed). */
static ridge_section section_at(skip_rows *rows, double skill, double tries) {
  const double missed = fmax(row_missed_solves(rows, skill), 0);
  const double sum = missed + tries + (1 + rows->cells->spec.prior_skips);
  const double r =
      2 * (tries + 1) / (sum + sqrt(square(sum) - 4 * missed * (tries + 1)));
  const double curvature = r * (1 - r) * (sum - 2 * r * missed);
  return (ridge_section){log((1 - r) / r), 1 / sqrt(curvature)};
}

/* The change of skill is symmetric, and the logit keeps its z-score within the
 * section, a linear map that the reverse change undoes. */
double propose_along_ridge(void *work, rng *random, double *x) {
  skip_rows *rows = work;
  const skip_side *users = &rows->cells->sides[USERS];
  const size_t user = rows->member;
  const double tries = users->tried[user];
  const bool has_easy_cells = users->spec.bounds[user * ROW_BOUNDS] > 0;
  if (rows->cells->spec.compulsory || has_easy_cells || tries > MOST_TRIES)
    return NAN;
  double *skill = x + user, *skip = x + rows->skips_at + user;
  const ridge_section from = section_at(rows, *skill, tries);
  *skill += PROPOSAL_SD * exp(x[rows->judge->s_pf]) / sqrt(tries + 1) *
            rng_normal(random);
  const ridge_section to = section_at(rows, *skill, tries);
  *skip = to.centre + (*skip - from.centre) * to.sd / from.sd;
  return log(to.sd / from.sd);
}
