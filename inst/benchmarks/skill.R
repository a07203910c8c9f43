# The skill model on AOJ, beside tuned Stan.
#
# A whole Stan fit takes hours, so Stan starts from a posterior draw with a
# tuned metric and step size, and only its seconds a gradient are timed. Its
# ESS a gradient comes from a long run: 96.8 in 124,000.

library(hmcfit)
source("inst/benchmarks/stan.R")

judge <- aoj_data()

stan_data <- function(judge) {
  solved <- matrix(FALSE, length(judge$problems), length(judge$users))
  solved[cbind(judge$cells$problem, judge$cells$user)] <- TRUE
  gap <- outer(judge$label, apply(solved * judge$label, 2, max), `-`)
  hard <- !solved & gap > 200
  easy <- !solved & gap < -200
  listed <- function(cells, name) {
    at <- which(cells, arr.ind = TRUE)
    names <- c(paste0("n_", name), paste0(name, c("_problem", "_user")))
    setNames(list(nrow(at), at[, 1], at[, 2]), names)
  }
  c(
    list(Q = nrow(solved), N = ncol(solved), D = judge$label / 1000),
    list(tried = colSums(solved | hard), skipped = colSums(easy)),
    listed(solved, "solved"),
    listed(hard, "hard"),
    listed(!solved & !hard & !easy, "band")
  )
}

# Our own posterior gives Stan its start and its metric.
stan_tuning <- function(fit) {
  draws <- extract(fit, "lp__", include = FALSE)
  free <- with(
    draws,
    cbind(
      pf,
      d_true,
      qlogis(q_skip),
      mu_pf,
      log(s_pf),
      log(sigma)
    )
  )
  files <- tempfile(fileext = c(".json", ".json"))
  write <- function(x, file) {
    jsonlite::write_json(x, file, auto_unbox = TRUE, digits = NA)
  }
  write(list(inv_metric = unname(apply(free, 2, var))), files[1])
  write(lapply(draws, function(x) as.matrix(x)[1, ]), files[2])
  files
}

program <- stan_build("skill_tuned")
rounds <- do.call(
  rbind,
  lapply(1:3, function(seed) {
    one <- system.time(
      fit <- fit_skill(judge, attempts = "skip", seed = seed, cores = 1)
    )
    two <- system.time(fit_skill(
      judge,
      attempts = "skip",
      seed = seed,
      cores = 2
    ))
    tuning <- stan_tuning(fit)
    stan <- stan_run(
      program,
      stan_data(judge),
      seed = seed,
      c(
        "num_warmup=0",
        "num_samples=20",
        "adapt",
        "engaged=0",
        "algorithm=hmc",
        "stepsize=0.175",
        paste0("metric_file=", tuning[1])
      ),
      more = paste0("init=", tuning[2])
    )
    gradient <- stan$seconds / sum(stan$draws$n_leapfrog__)
    table <- summary(fit)$summary
    ess <- min(table[rownames(table) != "lp__", "n_eff"])
    ours <- ess / cpu_seconds(one)
    theirs <- 96.8 / 124000 / gradient
    data.frame(
      cpu_s = cpu_seconds(one),
      two_cores_s = two[["elapsed"]],
      speed_up = one[["elapsed"]] / two[["elapsed"]],
      ess,
      ess_per_s = ours,
      stan_gradient_ms = 1000 * gradient,
      stan_ess_per_s = theirs,
      ratio = ours / theirs
    )
  })
)
print(rbind(rounds, median = apply(rounds, 2, median)), digits = 3)
