// The regularised horseshoe in each family, non-centred, on standardised columns.
data {
  int N;
  int D;
  matrix[N, D] X;
  int family; // 1 binomial, 2 Poisson, 3 negative binomial, 4 Student-t
  vector[N] Y;
  array[N] int counts;
  real pseudo_sigma;
  real slab_scale;
}
parameters {
  real alpha;
  vector[D] z;
  vector<lower=0>[D] lambda;
  real<lower=0> relative_tau;
  real<lower=0> slab;
  vector<lower=0>[family == 3] spread;
  vector<lower=0>[family == 4] sigma;
  vector<lower=2>[family == 4] nu;
}
transformed parameters {
  real tau = relative_tau * (family == 4 ? sigma[1] : pseudo_sigma) / sqrt(N);
  vector[D] beta = z .* inv_sqrt(inv_square(tau * lambda) + 1 / (square(slab_scale) * slab));
}
model {
  z ~ std_normal();
  lambda ~ cauchy(0, 1);
  relative_tau ~ cauchy(0, 1);
  slab ~ inv_gamma(2, 2);
  if (family == 1) counts ~ bernoulli_logit_glm(X, alpha, beta);
  // With `~`, rstan 2.21 drops a term of this density that is not constant.
  if (family == 2) target += poisson_log_glm_lpmf(counts | X, alpha, beta);
  if (family == 3) {
    spread ~ exponential(1);
    counts ~ neg_binomial_2_log_glm(X, alpha, beta, inv_square(spread[1]));
  }
  if (family == 4) {
    target += gamma_lpdf(nu - 2 | 2, 0.1) - log(sigma[1]);
    Y ~ student_t(nu[1], alpha + X * beta, sigma[1]);
  }
}
