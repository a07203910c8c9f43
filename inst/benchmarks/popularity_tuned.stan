// The default skill model for a log of solves alone, with one interest.
data {
  int N;
  int Q;
  vector[Q] D; // scaled labels, less their mean
  int cells;
  array[cells] int at; // the solves, in a problems by users matrix
}
parameters {
  real mu_pf;
  real<lower=0> s_pf;
  real<lower=0> sigma;
  real mu_a;
  real slope_a;
  real<lower=0> s_a;
  real slope;
  real<lower=0> s_b;
  real log_stray;
  vector[N] form;
  vector[N] offset_z;
  vector[N] activity;
  vector[Q] d_true;
  vector[Q] popularity;
}
transformed parameters {
  vector[N] pf = form - 0.3 * s_pf * offset_z;
}
model {
  vector[N] reach = form - 0.6 * sigma * (activity - mu_a);
  vector[Q * N] rate = to_vector(
    (exp(popularity) * exp(activity)')
      ./ (1 + exp(d_true / sigma) * exp(-reach / sigma)')
  ) + exp(log_stray);
  vector[cells] own = rate[at];
  target += sum(log1m_exp(-own)) + sum(own) - sum(rate);
  target += normal_lpdf(pf | mu_pf, s_pf);
  offset_z ~ std_normal();
  activity ~ normal(mu_a + slope_a * (form - mu_pf), s_a);
  d_true ~ normal(D, 0.1);
  popularity ~ normal(slope * d_true, s_b);
  mu_pf ~ normal(0, 0.3);
  s_pf ~ lognormal(log(0.22), 0.3);
  sigma ~ lognormal(log(0.08), 0.4);
  mu_a ~ normal(-1, 2);
  [slope, slope_a] ~ normal(0, 2);
  s_a ~ lognormal(0, 0.4);
  s_b ~ lognormal(log(0.8), 0.4);
  log_stray ~ normal(-7, 1);
  target += -(0.05 / sigma) ^ 4;
}
