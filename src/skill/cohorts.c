#include "skill/cohorts.h"

#include "math/sort.h"
#include "runtime/host.h"

enum { FEWEST_MEMBERS = 8 };

/* More bands let a cohort bend more freely, but make its steps shorter. */
static const size_t MEMBERS_A_BAND[SIDES] = {150, 40},
                    MOST_BANDS[SIDES] = {3, 4};

/* The least sd of users' records, over their mean, at which splitting them
 * repays its cost. */
static const double UNEVEN = 0.5;

static size_t coordinate(const judge *data, int side, size_t trait,
                         size_t member) {
  return data->coordinate_of[data->traits[side].at[trait] + member];
}

/* Whether the problem's free traits are just those from `first` on. */
static bool is_free_from(const judge *data, size_t first, size_t problem) {
  bool holds = true;
  for (size_t trait = 0; trait < data->traits[PROBLEMS].count; trait++)
    holds &= (coordinate(data, PROBLEMS, trait, problem) == NO_COORDINATE) ==
             (trait < first);
  return holds;
}

/* In rising order of their records. */
static const ranked *users_by_records(const judge_spec *spec) {
  const size_t users = spec->count[USERS];
  double *records = NEW(double, users);
  ranked *sorted = NEW(ranked, users);
  for (size_t cell = 0; cell < spec->cells; cell++)
    records[spec->member[USERS][cell]] += spec->state[cell] != CELL_UNAVAILABLE;
  sort_values(records, users, sorted, NEW(ranked, users));
  return sorted;
}

static bool is_uneven(const ranked *listed, size_t count) {
  double sum = 0, squares = 0;
  for (size_t i = 0; i < count; i++) {
    sum += listed[i].value;
    squares += square(listed[i].value);
  }
  return (double)count * squares > (1 + square(UNEVEN)) * square(sum);
}

/* Lets users' skills tilt over time. NULL if all are at the same time. */
static const double *periods_since_start(const judge_spec *spec,
                                         const ranked *listed, size_t count) {
  double *time = NEW(double, count);
  bool varies = false;
  for (size_t i = 0; i < count; i++) {
    for (size_t n = listed[i].index; spec->gap[n] > 0; n--)
      time[i] += spec->gap[n];
    varies |= time[i] != time[0];
  }
  return varies ? time : NULL;
}

/* Each trait is regressed on those before it, which suits the prior best if
 * the users' leading trait changes places with skill. */
static size_t trait_in_turn(const judge *data, int side, size_t turn) {
  const size_t lead = side == USERS ? data->leading_trait : 0;
  if (turn == lead) return 0;
  return turn == 0 ? lead : turn;
}

static cohort cohort_of(const judge *data, int side, size_t first,
                        const ranked *listed, size_t count) {
  const size_t traits = data->traits[side].count - first;
  size_t *at = NEW(size_t, count * traits);
  for (size_t i = 0; i < count * traits; i++)
    at[i] = coordinate(data, side, trait_in_turn(data, side, first + i / count),
                       listed[i % count].index);
  const double *time = side == USERS && data->spec.gap
                           ? periods_since_start(&data->spec, listed, count)
                           : NULL;
  /* Beyond most users' reach, a problem that is harder and more popular looks
   * much the same, so hard problems must be free to move apart from easy ones.
   */
  const size_t bands =
      smaller(MOST_BANDS[side], count / MEMBERS_A_BAND[side] + 1);
  return (cohort){count, traits, time ? 1 : bands, at, time};
}

/* Users with few records follow the population's scalars, and those with many
 * stay where their records put them, so they are in separate cohorts. */
static void add_users(const judge *data, collective_spec *spec) {
  const size_t count = data->spec.count[USERS];
  if (count < FEWEST_MEMBERS) return;
  const ranked *listed = users_by_records(&data->spec);
  const size_t parts =
      is_uneven(listed, count) ? 1 + (size_t)(count >= 32) + (count >= 300) : 1;
  for (size_t part = 0; part < parts; part++) {
    const size_t from = part * count / parts, end = (part + 1) * count / parts;
    spec->cohorts[spec->cohort_count++] =
        cohort_of(data, USERS, 0, listed + from, end - from);
  }
  if (!data->spec.gap) spec->independent_cohorts = parts;
}

static void add_problems(const judge *data, size_t first,
                         collective_spec *spec) {
  ranked *listed = NEW(ranked, data->spec.count[PROBLEMS]);
  size_t count = 0;
  for (size_t q = 0; q < data->spec.count[PROBLEMS]; q++) {
    if (is_free_from(data, first, q)) listed[count++].index = (uint32_t)q;
  }
  if (count >= FEWEST_MEMBERS)
    spec->cohorts[spec->cohort_count++] =
        cohort_of(data, PROBLEMS, first, listed, count);
}

static void add_scalars(const small_set *block, collective_spec *spec) {
  for (size_t i = 0; i < block->count; i++)
    spec->scalars[spec->scalar_count++] = block->at[i];
}

void find_cohorts(const judge *data, collective_spec *spec) {
  add_users(data, spec);
  add_problems(data, 0, spec);
  add_problems(data, 1, spec);
  for (size_t i = 0; i < data->population_count; i++)
    add_scalars(data->populations + i, spec);
  add_scalars(&data->shared, spec);
}
