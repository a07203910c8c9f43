#include "skill/cohorts.h"

#include "runtime/host.h"

enum { FEWEST_MEMBERS = 8, PROBLEMS_A_BAND = 40, MOST_BANDS = 4 };

/* The least sd of users' records, over their mean, at which bands repay their
 * cost. */
static const double UNEVEN = 0.5;

static size_t coordinate(const judge *data, int side, size_t trait,
                         size_t member) {
  return data->coordinate_of[data->traits[side].at[trait] + member];
}

/* Whether the member's free traits are just those from `first` on. */
static bool is_free_from(const judge *data, int side, size_t first,
                         size_t member) {
  bool holds = true;
  for (size_t trait = 0; trait < data->traits[side].count; trait++)
    holds &= (coordinate(data, side, trait, member) == NO_COORDINATE) ==
             (trait < first);
  return holds;
}

/* Lets all users' skills tilt over time. */
static const double *periods_since_start(const judge_spec *spec) {
  double *time = spec->gap ? NEW(double, spec->count[USERS]) : NULL;
  for (size_t n = 1; time && n < spec->count[USERS]; n++)
    time[n] = spec->gap[n] > 0 ? time[n - 1] + spec->gap[n] : 0;
  return time;
}

static const double *records_by_user(const judge_spec *spec) {
  double *records = NEW(double, spec->count[USERS]);
  for (size_t cell = 0; cell < spec->cells; cell++)
    records[spec->member[USERS][cell]] += spec->state[cell] != CELL_UNAVAILABLE;
  return records;
}

/* Users with few records follow the population's scalars, and those with many
 * stay where their records put them, so they must be free to move apart. */
static size_t user_bands(const double *records, size_t users) {
  double sum = 0, squares = 0;
  for (size_t n = 0; n < users; n++) {
    sum += records[n];
    squares += square(records[n]);
  }
  const bool is_uneven =
      (double)users * squares > (1 + square(UNEVEN)) * square(sum);
  return is_uneven ? 1 + (size_t)(users >= 32) + (users >= 300) : 1;
}

/* Beyond most users' reach, a problem that is harder and more popular looks
 * much the same, so hard problems must be free to move apart from easy ones. */
static void add_cohort(const judge *data, int side, size_t first,
                       collective_spec *spec) {
  const size_t count = data->spec.count[side],
               traits = data->traits[side].count - first;
  size_t members = 0;
  for (size_t i = 0; i < count; i++)
    members += is_free_from(data, side, first, i);
  if (members < FEWEST_MEMBERS) return;
  size_t *at = NEW(size_t, members * traits);
  const double *records = side == USERS ? records_by_user(&data->spec) : NULL;
  const size_t bands = records
                           ? user_bands(records, members)
                           : smaller(MOST_BANDS, members / PROBLEMS_A_BAND + 1);
  spec->cohorts[spec->cohort_count++] = (cohort){
      members, traits, bands,
      records, at,     side == USERS ? periods_since_start(&data->spec) : NULL};
  for (size_t trait = first; trait < first + traits; trait++) {
    for (size_t i = 0; i < count; i++) {
      if (is_free_from(data, side, first, i))
        *at++ = coordinate(data, side, trait, i);
    }
  }
}

static void add_scalars(const small_set *block, collective_spec *spec) {
  for (size_t i = 0; i < block->count; i++)
    spec->scalars[spec->scalar_count++] = block->at[i];
}

void find_cohorts(const judge *data, collective_spec *spec) {
  add_cohort(data, USERS, 0, spec);
  add_cohort(data, PROBLEMS, 0, spec);
  add_cohort(data, PROBLEMS, 1, spec);
  for (size_t i = 0; i < data->population_count; i++)
    add_scalars(data->populations + i, spec);
  add_scalars(&data->shared, spec);
}
