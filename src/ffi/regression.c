#include "regression/regression.h"
#include "ffi/ffi.h"
#include "regression/glm.h"

static local_prior unpack_local(SEXP list) {
  const local_prior prior =
      find_local_prior(text_field(list, "family"), number_field(list, "df"));
  require(prior.density != NULL, "prior");
  return prior;
}

static scale_prior unpack_prior(SEXP list) {
  return (scale_prior){.local = unpack_local(list),
                       .global_scale = number_field(list, "global_scale"),
                       .scale_follows_sigma =
                           flag_field(list, "scale_follows_sigma"),
                       .global_df = number_field(list, "global_df"),
                       .slab_scale = number_field(list, "slab_scale"),
                       .slab_df = number_field(list, "slab_df"),
                       .sigma_scale = number_field(list, "sigma_scale"),
                       .jeffreys = flag_field(list, "jeffreys")};
}

static coefficient_layout unpack_layout(SEXP list) {
  const size_t count = length_of(field(list, "beta_at")),
               flats = length_of(field(list, "flat_at"));
  const size_t lambdas = count_field(list, "lambdas"),
               coefficients = lambdas + flag_field(list, "intercept");
  require(count > 0, "data");
  return (coefficient_layout){
      .intercept_name = text_field(list, "intercept_name"),
      .coefficient_name = text_field(list, "coefficient_name"),
      .coefficients = coefficients,
      .lambdas = lambdas,
      .flats = flats,
      .blank = real_field(list, "blank", coefficients + lambdas),
      .beta_at = index_field(list, "beta_at", count, coefficients),
      .flat_at = index_field(list, "flat_at", flats, coefficients),
      .beta_unit = real_field(list, "beta_unit", count),
      .y_unit = number_field(list, "y_unit")};
}

static matrix padded_field(SEXP list, const char *name, size_t rows,
                           size_t columns) {
  require(rows > 0, name);
  return matrix_from(real_field(list, name, rows * columns), rows, columns);
}

model unpack_regression(SEXP list) {
  SEXP layout = field(list, "layout");
  const size_t rows = length_of(field(list, "y")),
               count = length_of(field(layout, "beta_at")),
               flats = length_of(field(layout, "flat_at"));
  const sparse_spec spec = {
      .x = padded_field(list, "x", rows, count),
      .y = padded_field(list, "y", rows, 1).values,
      .observations = number_field(list, "observations"),
      .prior = unpack_prior(field(list, "prior")),
      .layout = unpack_layout(layout),
      .flat_base = real_field(list, "flat_base", flats),
      .flat_by_beta = real_field(list, "flat_by_beta", flats * count),
      .flat_by_noise = real_field(list, "flat_by_noise", flats * flats)};
  return regression_model(&spec);
}

static const double *rows_or_zeros(SEXP list, const char *name, size_t count) {
  return Rf_isNull(field(list, name))
             ? NEW(double, padded(count))
             : padded_field(list, name, count, 1).values;
}

static response unpack_response(SEXP list) {
  const size_t count = length_of(field(list, "y"));
  response rows = {count,
                   padded_field(list, "y", count, 1).values,
                   padded_field(list, "weight", count, 1).values,
                   rows_or_zeros(list, "spread", count),
                   rows_or_zeros(list, "factor_spread", count),
                   0};
  while (rows.factors < count && rows.factor_spread[rows.factors] > 0)
    rows.factors++;
  return rows;
}

model unpack_glm(SEXP list) {
  const coefficient_layout layout = unpack_layout(field(list, "layout"));
  const response rows = unpack_response(field(list, "rows"));
  const size_t count = length_of(field(field(list, "layout"), "beta_at")),
               columns = count + layout.flats;
  const glm_spec spec = {
      .x = padded_field(list, "x", rows.count, columns),
      .count = count,
      .data = {rows, unpack_response(field(list, "distinct")),
               number_field(list, "total_weight")},
      .offset = padded_field(list, "offset", rows.count, 1).values,
      .family = find_regression_family(text_field(list, "family"), &rows),
      .prior = unpack_prior(field(list, "prior")),
      .pseudo_sigma = number_field(list, "pseudo_sigma"),
      .prior_effects = number_field(list, "prior_effects"),
      .prior_zeros = number_field(list, "prior_zeros"),
      .layout = layout,
      .flat_unit = real_field(list, "flat_unit", layout.flats),
      .centre = real_field(list, "centre", layout.lambdas),
      .y_centre = number_field(list, "y_centre"),
      .guess = real_field(list, "guess", columns),
      .unseen_sd = rows.factors ? number_field(list, "unseen_sd") : 0,
      .small_sd = Rf_isNull(field(list, "small_sd"))
                      ? NULL
                      : real_field(list, "small_sd", columns)};
  require(spec.family.name != NULL, "family");
  require(spec.prior_zeros == 0 || spec.prior.local.tail, "prior");
  return glm_model(&spec);
}

/* The log density of log lambda, at each of `prior`'s `lambda`. */
SEXP ffi_local_prior(SEXP list) {
  const local_prior prior = unpack_local(list);
  const size_t count = length_of(field(list, "lambda"));
  const double *lambda = real_field(list, "lambda", count);
  SEXP result = new_array(&count, 1);
  double *values = REAL(result);
  for (size_t i = 0; i < count; i++)
    values[i] = prior.log_constant + prior.density(lambda[i], prior.df);
  return result;
}
