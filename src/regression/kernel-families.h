#ifndef HMCFIT_REGRESSION_KERNEL_FAMILIES_H
#define HMCFIT_REGRESSION_KERNEL_FAMILIES_H

#include "math/simd-logs.h"
#include "regression/kernels.h"

typedef struct {
  doubles value, slope;
} row_terms;

/* The logistic function of x, from exp(-|x|) and one over one more than that.
 */
INLINE doubles logistic_from(doubles x, doubles small, doubles inverse) {
  const doubles zero = {0};
  const wide_bits above = (wide_bits)(x > zero);
  return inverse * (doubles)((above & (wide_bits)(1 + zero)) |
                             (~above & (wide_bits)small));
}

/* log(1 + exp(x)) and its derivative. */
INLINE row_terms softplus(doubles x) {
  const doubles zero = {0}, small = exponential(-larger_of(x, -x)),
                sum = 1 + small;
  /* What rounding took from the sum matters once it is multiplied by a size. */
  const doubles inverse = 1 / sum, lost = (small - (sum - 1)) * inverse;
  return (row_terms){larger_of(x, zero) + wide_logarithm(sum) + lost,
                     logistic_from(x, small, inverse)};
}

/* `a` and `b` are the family's constants. */
typedef row_terms (*row_function)(doubles y, doubles eta, double a, double b);

INLINE double sum_rows(const response *rows, const double *eta, double *score,
                       double a, double b, row_function terms_of) {
  doubles sum = {0};
  for (size_t i = 0; i < rows->count; i += DOUBLES) {
    const doubles weight = load_doubles(rows->weight + i);
    const row_terms terms =
        terms_of(load_doubles(rows->y + i), load_doubles(eta + i), a, b);
    sum += weight * terms.value;
    store_doubles(score + i, weight * terms.slope);
  }
  return sum_doubles(sum);
}

INLINE row_terms gaussian_row(doubles y, doubles eta, double precision,
                              double unused) {
  (void)unused;
  const doubles slope = (y - eta) * precision;
  return (row_terms){slope * (eta - y) / 2, slope};
}

INLINE row_terms student_row(doubles y, doubles eta, double precision,
                             double power) {
  const doubles pull = (y - eta) * precision, base = 1 + pull * (y - eta);
  return (row_terms){wide_logarithm(base) * (-power / 2), power * pull / base};
}

/* A binomial has `size` 1 and `growth` 0. A negative binomial's trials are its
 * size plus y. */
INLINE row_terms odds_row(doubles y, doubles log_odds, double size,
                          double growth) {
  const row_terms soft = softplus(log_odds);
  const doubles trials = size + growth * y;
  return (row_terms){y * log_odds - trials * soft.value,
                     y - trials * soft.slope};
}

INLINE row_terms negative_binomial_row(doubles y, doubles eta, double size,
                                       double log_size) {
  return odds_row(y, eta - log_size, size, 1);
}

INLINE row_terms poisson_row(doubles y, doubles eta, double a, double b) {
  (void)a;
  (void)b;
  const doubles mean = exponential(-larger_of(-eta, -300 - (doubles){0}));
  return (row_terms){y * eta - mean, y - mean};
}

KERNEL double gaussian(const response *rows, const double *dispersion,
                       const double *eta, double *score) {
  return sum_rows(rows, eta, score, 1 / square(dispersion[0]), 0, gaussian_row);
}

KERNEL double small_effects(const response *rows, const double *dispersion,
                            const double *eta, double *score) {
  const double odds = dispersion[1], factor_weight = (1 + odds) * dispersion[2],
               precision = (1 + odds) / square(dispersion[0]);
  doubles sum = {0};
  for (size_t i = 0; i < rows->count; i += DOUBLES) {
    const doubles residual = load_doubles(rows->y + i) - load_doubles(eta + i);
    const doubles slope =
        precision * residual /
        (1 + odds * load_doubles(rows->spread + i) +
         factor_weight * load_doubles(rows->factor_spread + i));
    sum -= slope * residual;
    store_doubles(score + i, slope);
  }
  return sum_doubles(sum) / 2;
}

KERNEL double student(const response *rows, const double *dispersion,
                      const double *eta, double *score) {
  return sum_rows(rows, eta, score, 1 / (dispersion[1] * square(dispersion[0])),
                  dispersion[1] + 1, student_row);
}

KERNEL double binomial(const response *rows, const double *dispersion,
                       const double *eta, double *score) {
  (void)dispersion;
  return sum_rows(rows, eta, score, 1, 0, odds_row);
}

/* With one trial a row, factors are multiplied in place of a log for each. None
 * is over 2, so a run of them cannot overflow. */
KERNEL double bernoulli(const response *rows, const double *dispersion,
                        const double *eta, double *score) {
  (void)dispersion;
  enum { RUN = 1000 * DOUBLES };
  const doubles zero = {0};
  doubles sum = zero;
  for (size_t first = 0; first < rows->count; first += RUN) {
    doubles product = 1 + zero;
    for (size_t i = first; i < smaller(first + RUN, rows->count);
         i += DOUBLES) {
      const doubles x = load_doubles(eta + i), y = load_doubles(rows->y + i),
                    weight = load_doubles(rows->weight + i),
                    small = exponential(-larger_of(x, -x));
      product *= 1 + weight * small;
      sum += weight * (y * x - larger_of(x, zero));
      store_doubles(score + i,
                    weight * (y - logistic_from(x, small, 1 / (1 + small))));
    }
    sum -= wide_logarithm(product);
  }
  return sum_doubles(sum);
}

KERNEL double poisson(const response *rows, const double *dispersion,
                      const double *eta, double *score) {
  (void)dispersion;
  return sum_rows(rows, eta, score, 0, 0, poisson_row);
}

KERNEL double negative_binomial(const response *rows, const double *dispersion,
                                const double *eta, double *score) {
  return sum_rows(rows, eta, score, dispersion[0], log(dispersion[0]),
                  negative_binomial_row);
}

#endif
