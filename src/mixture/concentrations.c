#include "mixture/concentrations.h"

#include "mixture/kernels.h"

double *find_alphas(component self) {
  const size_t count = categories(self.spec);
  double *alpha = array_of(self, ALPHA);
  for (size_t j = 0; j <= count; j++)
    alpha[j] = self.state[count] + (j < count ? self.state[j] : 0);
  kernels()->exponentiate(alpha, count + 1);
  return alpha;
}

void want_all(component self, bool is_wanted) {
  double *wanted = array_of(self, WANTED);
  for (size_t j = 0; j <= categories(self.spec); j++) wanted[j] = is_wanted;
}

void feature_differences(component self, const double *alpha, bool is_slope,
                         double *out) {
  const mixture_spec *spec = self.spec;
  const mixture_kernel_table *own = mixture_kernels();
  const size_t count = categories(spec);
  const double *wanted = array_of(self, WANTED);
  double *base = array_of(self, BASE);
  for (size_t j = 0; j <= count; j++) base[j] = wanted[j] == 0 ? 1 : alpha[j];
  (is_slope ? kernels()->take_digammas : kernels()->take_log_gammas)(base,
                                                                     count + 1);
  for (size_t j = 0; j <= count; j++) {
    if (wanted[j] == 0) continue;
    const size_t at = first_of(spec, j);
    own->rising_terms(&(rising_run){counts_of(spec) + at, features_of(spec, j),
                                    alpha[j], base[j], j < count ? 1 : -1},
                      is_slope, out + at);
  }
}

void set_rising_logs(component self) {
  want_all(self, true);
  rising_logs(self, find_alphas(self), self.coefficients);
}
