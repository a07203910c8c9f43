# Mixtures beside tuned Stan plus label.switching's STEPHENS: the smallest bulk
# ESS of theta and pi a CPU second, relabelling included, as the median of three
# seeds.

library(hmcfit)
source("inst/benchmarks/stan.R")

program <- stan_build("mixture_tuned")

stan_rate <- function(x, k, seed) {
  data <- list(N = nrow(x), S = ncol(x), K = k, x = x)
  runs <- lapply(10 * seed + 1:4, function(own) {
    stan_run(program, data, seed = own)
  })
  draws <- as.matrix(do.call(rbind, lapply(runs, `[[`, "draws")))
  part <- function(pattern) draws[, grep(pattern, colnames(draws))]
  shares <- array(part("^u\\."), c(4000, nrow(x), k))
  mcmc <- array(part("^theta|^pi"), c(4000, k, ncol(x) + 1))
  time <- system.time(found <- label.switching::stephens(shares))
  relabelled <- label.switching::permute.mcmc(mcmc, found$permutations)$output
  ess <- apply(relabelled, 2:3, function(v) {
    posterior::ess_bulk(matrix(v, ncol = 4))
  })
  seconds <- sum(sapply(runs, `[[`, "seconds")) + cpu_seconds(time)
  c(peer_ess_per_s = min(ess) / seconds, peer_relabel_s = cpu_seconds(time))
}

# Calls are too quick for the clock, so each figure is over ten of them.
own_rate <- function(x, k, seed) {
  seeds <- 10 * seed + 1:10
  time <- system.time(
    fits <- lapply(seeds, function(own) {
      fit_mixture(x, k, "multinomial", seed = own, cores = 1)
    })
  )
  ess <- sapply(fits, function(fit) {
    min(summary(fit, c("theta", "pi"))$summary[, "n_eff"])
  })
  raw <- suppressWarnings(fit_mixture(
    x,
    k,
    "multinomial",
    relabel = "none",
    seed = seed
  ))
  relabel <- system.time(
    for (i in 1:10) {
      relabel_mixture(raw)
    }
  )
  c(
    ess_per_s = sum(ess) / cpu_seconds(time),
    relabel_s = cpu_seconds(relabel) / 10
  )
}

set.seed(1)
water <- read.csv(file.path(
  Sys.getenv("HMCFIT_DATA"),
  "mixture/water_level.csv"
))
problems <- list(
  dice = list(simulate_dice(), 2),
  water_level = list(as.matrix(water), 3)
)
print(signif(
  digits = 3,
  sapply(problems, function(problem) {
    rounds <- sapply(1:3, function(seed) {
      c(
        do.call(own_rate, c(problem, seed)),
        do.call(stan_rate, c(problem, seed))
      )
    })
    figures <- apply(rounds, 1, median)
    c(
      figures,
      ratio = figures[[1]] / figures[[3]],
      relabel_ratio = figures[[4]] / figures[[2]]
    )
  })
))

theta <- matrix(rgamma(500, 2), 10)
large <- t(sapply(sample(10, 1e5, TRUE), function(k) {
  rmultinom(1, 100, theta[k, ])
}))
invisible(gc(reset = TRUE))
time <- system.time(fit <- fit_mixture(large, 10, "multinomial", seed = 1))
cat(sprintf(
  "100,000 x 50, k = 10: %.1f s, peak %.0f MB\n",
  time[["elapsed"]],
  sum(gc()[, 6])
))
