# CPU milliseconds for every call that users make, on a small, a usual and a ten
# times larger input.

library(hmcfit)
source("inst/benchmarks/stan.R")
for (package in c(
  "loo",
  "posterior",
  "rstantools",
  "rstan",
  "coda",
  "ggplot2"
)) {
  loadNamespace(package)
}

draw <- function(figure) {
  png(tempfile(), 700, 600)
  on.exit(dev.off())
  print(figure)
}

# Each expression may use what earlier ones assigned. Quick ones are run once to
# load their code, and then repeated, so that they pay their share of R's
# garbage collections.
time_each <- function(calls, inputs) {
  place <- list2env(inputs)
  once <- function(call) {
    # The number of repeats depends on the clock, and must not change the data.
    set.seed(1)
    cpu_seconds(system.time(
      suppressWarnings(suppressMessages(eval(call, place))),
      gcFirst = FALSE
    ))
  }
  vapply(
    calls,
    function(call) {
      times <- once(call)
      if (times < 2) {
        times <- once(call)
      }
      while (sum(times) < 0.6 && length(times) < 30) {
        times <- c(times, once(call))
      }
      1000 * mean(times)
    },
    0
  )
}

shared <- alist(
  print = capture.output(fit),
  summary = summary(fit),
  extract = extract(fit),
  as.data.frame = as.data.frame(fit),
  trace = draw(plot(fit, "trace")),
  log_prob = grad_log_prob(fit, numeric(get_num_upars(fit))),
  constrain = unconstrain_pars(
    fit,
    constrain_pars(fit, numeric(get_num_upars(fit)))
  ),
  sampler = list(get_sampler_params(fit), get_elapsed_time(fit)),
  as_stanfit = as_stanfit(fit),
  as_draws_df = posterior::as_draws_df(fit),
  as_draws_array = posterior::as_draws_array(fit),
  tidy = generics::tidy(fit),
  as.mcmc.list = coda::as.mcmc.list(fit),
  log_lik = rstantools::log_lik(fit)
)

skill <- function(users) {
  time_each(
    inputs = list(users = users, file = tempfile()),
    c(
      alist(
        simulate_judge = judge <- simulate_judge(users, 500, try_rate = 0.3),
        log = log <- with(
          judge,
          data.frame(
            user = users[cells$user],
            problem = problems[cells$problem]
          )
        ),
        write = write.csv(log, file, row.names = FALSE),
        skill_data = skill_data(log, setNames(judge$label, judge$problems)),
        read_solves = read_solves(file),
        data_plot = draw(plot(judge, "users")),
        advi = fit_skill(judge, algorithm = "advi"),
        fit = fit <- fit_skill(judge),
        ranking = ranking(fit),
        difficulties = difficulties(fit),
        plot = draw(plot(fit)),
        skip_plot = draw(plot(fit, "skip")),
        recommend_one = recommend(fit, judge$users[1]),
        recommend_all = recommend(fit),
        recommend_class = recommend(fit, together = TRUE),
        compare_users = compare_users(fit),
        predict = predict(fit, log),
        score_users = score_users(fit, log[log$user %in% judge$users[1:20], ])
      ),
      shared
    )
  )[-(2:3)]
}

sparse <- function(rows) {
  x <- matrix(rnorm(rows * 50), rows)
  inputs <- list(
    x = x,
    y = x[, 1] - x[, 2] + rnorm(rows),
    grid = ppoints(100 * rows)
  )
  time_each(
    inputs = inputs,
    c(
      alist(
        fit_formula = fit_sparse(y ~ ., data.frame(y, x)),
        fit = fit <- fit_sparse(x, y),
        coef = coef(fit),
        residuals = residuals(fit),
        predict = predict(fit, interval = "prediction"),
        shrinkage = shrinkage(fit),
        select = select_variables(fit, "kappa"),
        plot = draw(plot(fit)),
        kappa_plot = draw(plot(fit, "shrinkage")),
        dkappa = dkappa(grid),
        rkappa = rkappa(length(grid)),
        prior_plot = draw(plot_shrinkage_prior()),
        posterior_predict = rstantools::posterior_predict(fit),
        loo = loo::loo(fit)
      ),
      shared
    )
  )
}

mixture <- function(rows) {
  theta <- matrix(rgamma(36, 2), 3)
  x <- t(sapply(sample(3, rows, TRUE), function(k) {
    rmultinom(1, 40, theta[k, ])
  }))
  time_each(
    inputs = list(x = x),
    c(
      alist(
        fit = fit <- fit_mixture(x, 3),
        relabel = relabel_mixture(fit),
        ecr = relabel_mixture(fit, "ecr"),
        switching_args = label_switching_args(fit),
        clusters = mixture_clusters(fit),
        density = predict(fit, type = "density"),
        plot = draw(plot(fit)),
        membership_plot = draw(plot(fit, "membership")),
        posterior_predict = rstantools::posterior_predict(fit, ndraws = 200),
        simulate_dice = simulate_dice(nrow(x)),
        compare_k = compare_k(x, 2:3)
      ),
      shared
    )
  )
}

# How soon input past each of the limits in ?hmcfit is refused.
refusals <- function() {
  large <- tempfile()
  on.exit(unlink(large))
  system2("truncate", c("-s", "3G", large))
  judge <- simulate_judge(1e5, 1e5, try_rate = 1e-4)
  short <- list(judge, band = Inf, chains = 1, iter = 30, warmup = 0)
  fit <- suppressWarnings(do.call(fit_skill, short))
  calls <- alist(
    draws = fit_skill(judge, iter = 1e6),
    chains = fit_skill(judge, chains = 1001),
    file = read_solves(large),
    label = skill_data(diag(2), c(1, 1e101)),
    column = fit_sparse(cbind(1:9 * 1e101), 1:9),
    tries = simulate_judge(1e7, 1e6),
    cells = rstantools::posterior_predict(fit),
    compared = compare_users(fit, judge$users),
    components = fit_mixture(1:1e6, 101),
    count = fit_mixture(c(1:1e6, 1e13), 2)
  )
  vapply(
    calls,
    function(call) {
      time <- system.time(
        refusal <- rlang::catch_cnd(eval(call), "hmcfit_error")
      )
      stopifnot(!is.null(refusal))
      1000 * time[["elapsed"]]
    },
    0
  )
}

set.seed(1)
sizes <- list(
  skill = c(50, 700, 7000),
  sparse = c(60, 700, 7000),
  mixture = c(30, 300, 3000)
)
for (model in names(sizes)) {
  times <- sapply(setNames(nm = sizes[[model]]), get(model))
  cat("\n", model, "\n", sep = "")
  print(cbind(
    round(times),
    growth = round(times[, 3] / pmax(times[, 2], 1), 1)
  ))
}
cat("\nRefusals\n")
print(round(refusals()))
