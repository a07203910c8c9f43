// Mixtures of the other families, with the allocation summed out.
data {
  int family; // 1 Gaussian, 2 negative binomial, 3 yes or no, 4 Dirichlet-multinomial
  int N;
  int S;
  int K;
  matrix[N, S] x; // standardised, for Gaussians
}
transformed data {
  vector[N] totals = x * rep_vector(1, S);
}
parameters {
  simplex[K] pi;
  array[family == 1 ? K : 0] row_vector[S] mu;
  array[family == 1 ? K : 0] cholesky_factor_cov[S] root; // of the precision
  vector[family == 2 ? K : 0] log_rate;
  matrix<lower=0, upper=1>[family == 3 ? S : 0, K] chance;
  array[family == 4 ? K : 0] simplex[S] theta;
  vector<lower=0>[family == 2 || family == 4 ? K : 0] spread;
}
transformed parameters {
  matrix[N, K] terms;
  if (family == 3) terms = x * log(chance) + (1 - x) * log1m(chance);
  for (k in 1:K) {
    if (family == 1)
      terms[, k] = sum(log(diagonal(root[k])))
        - rows_dot_self((x - rep_matrix(mu[k], N)) * root[k]) / 2;
    if (family == 2) {
      real phi = inv_square(spread[k]);
      terms[, k] = lgamma(totals + phi) - lgamma(phi)
        + totals * log_inv_logit(log_rate[k] - log(phi))
        + phi * log1m_inv_logit(log_rate[k] - log(phi));
    }
    if (family == 4) {
      real phi = inv_square(spread[k]);
      terms[, k] = lgamma(x + rep_matrix(phi * theta[k]', N)) * rep_vector(1, S)
        - lgamma(totals + phi) + (lgamma(phi) - sum(lgamma(phi * theta[k])));
    }
    terms[, k] += log(pi[k]);
  }
}
model {
  for (n in 1:N) target += log_sum_exp(terms[n]);
  for (k in 1:size(mu)) {
    mu[k] ~ normal(0, 3);
    root[k] ~ wishart_cholesky(S + 2, identity_matrix(S));
  }
  log_rate ~ normal(2, 2);
  spread ~ exponential(4);
}
