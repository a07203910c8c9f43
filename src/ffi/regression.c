#include <math.h>

#include "ffi/ffi.h"
#include "regression/regression.h"

static local_prior unpack_prior(SEXP list) {
  const local_prior prior =
      find_local_prior(text_field(list, "family"), number_field(list, "df"));
  require(prior.density != NULL, "prior");
  return prior;
}

model unpack_regression(SEXP list) {
  SEXP prior = field(list, "prior");
  const size_t rows = length_of(field(list, "y"));
  const size_t count = length_of(field(list, "beta_at"));
  const size_t flats = length_of(field(list, "flat_at"));
  const size_t coefficients = count_field(list, "coefficients");
  const size_t lambdas = count_field(list, "lambdas");
  require(rows > 0 && count > 0, "data");
  const sparse_spec spec = {
      .x = matrix_from(real_field(list, "x", rows * count), rows, count),
      .y = matrix_from(real_field(list, "y", rows), rows, 1).values,
      .observations = number_field(list, "observations"),
      .prior = unpack_prior(prior),
      .global_scale = number_field(list, "global_scale"),
      .global_limit = number_field(list, "global_limit"),
      .scale_follows_sigma = flag_field(list, "scale_follows_sigma"),
      .slab_scale = number_field(prior, "slab_scale"),
      .slab_df = number_field(prior, "slab_df"),
      .sigma_scale = number_field(list, "sigma_scale"),
      .jeffreys = flag_field(list, "jeffreys"),
      .coefficients = coefficients,
      .lambdas = lambdas,
      .flats = flats,
      .blank = real_field(list, "blank", coefficients + lambdas),
      .beta_at = index_field(list, "beta_at", count, coefficients),
      .flat_at = index_field(list, "flat_at", flats, coefficients),
      .beta_unit = real_field(list, "beta_unit", count),
      .flat_base = real_field(list, "flat_base", flats),
      .flat_by_beta = real_field(list, "flat_by_beta", flats * count),
      .flat_by_noise = real_field(list, "flat_by_noise", flats * flats),
      .y_unit = number_field(list, "y_unit")};
  return regression_model(&spec);
}

/* The log density of log lambda, at each of `prior`'s `lambda`. */
SEXP ffi_local_prior(SEXP list) {
  const local_prior prior = unpack_prior(list);
  const size_t count = length_of(field(list, "lambda"));
  const double *lambda = real_field(list, "lambda", count);
  SEXP result = Rf_allocVector(REALSXP, (R_xlen_t)count);
  for (size_t i = 0; i < count; i++) {
    double unused;
    REAL(result)
    [i] = prior.log_constant + prior.density(lambda[i], prior.df, &unused);
  }
  return result;
}
