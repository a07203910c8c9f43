# The horseshoe beside its fastest peers: the smallest bulk ESS of beta and tau
# a CPU second, whole call included, as the median of SEEDS seeds. Each peer
# keeps its own priors for tau and sigma, and runs one chain.

library(hmcfit)
source("inst/benchmarks/stan.R")
seeds <- seq_len(as.integer(Sys.getenv("SEEDS", "3")))

read_regression <- function(name) {
  file <- file.path(
    Sys.getenv("HMCFIT_DATA"),
    "regression",
    paste0(name, ".csv")
  )
  table <- read.csv(file)
  list(x = as.matrix(table[-1]), y = table$y)
}

simulate_regression <- function(n, p) {
  set.seed(1)
  x <- matrix(rnorm(n * p), n)
  beta <- rep(c(3, 2, 1.5, 1, 0.5), each = 2) * c(1, -1)
  list(x = x, y = drop(x[, 1:10] %*% beta) + rnorm(n))
}

# `draws` picks beta and tau from the result of `code`, with a row a draw.
rate <- function(code, draws) {
  time <- system.time(capture.output(result <- code))
  smallest_ess(draws(result)) / cpu_seconds(time)
}

program <- stan_build("horseshoe_tuned")
own_rate <- function(x, y, seed, ...) {
  time <- system.time(fit <- fit_sparse(x, y, ..., seed = seed, cores = 1))
  min(summary(fit, c("beta", "tau"))$summary[, "n_eff"]) / cpu_seconds(time)
}

samplers <- list(
  hmcfit = own_rate,
  "hmcfit, no point mass" = function(x, y, seed) {
    own_rate(x, y, seed, prior_horseshoe(point_mass = FALSE))
  },
  bayesreg = function(x, y, seed) {
    rate(
      bayesreg::bayesreg(
        y ~ .,
        data.frame(y, x),
        prior = "hs",
        n.samples = 3000,
        burnin = 300,
        thin = 1,
        n.cores = 1
      ),
      function(fit) cbind(t(fit$beta), c(fit$tau2))
    )
  },
  Mhorseshoe = function(x, y, seed) {
    # Its approximate sampler is the faster one for wide data.
    sampler <- if (ncol(x) > nrow(x)) {
      Mhorseshoe::approx_horseshoe
    } else {
      Mhorseshoe::exact_horseshoe
    }
    rate(
      sampler(y, x, burn = 300, iter = if (ncol(x) > nrow(x)) 5000 else 1000),
      function(fit) cbind(fit$BetaSamples, fit$TauSamples)
    )
  },
  LassoHiDFastGibbs = function(x, y, seed) {
    rate(
      LassoHiDFastGibbs::penalized_nested_Gibbs(
        y,
        x,
        "horseshoe",
        a = 1,
        b = 1,
        u = 1,
        v = 1,
        nsamples = if (ncol(x) > 500) 1500 else 5000,
        verbose = 0
      ),
      function(fit) cbind(fit$mBeta, c(fit$vlambda2))[-(1:300), ]
    )
  },
  Stan = function(x, y, seed) {
    run <- stan_run(
      program,
      list(N = nrow(x), D = ncol(x), X = x, Y = y),
      c("num_warmup=300", "num_samples=700"),
      seed
    )
    smallest_ess(run$draws[grep("^beta|^tau$", names(run$draws))]) / run$seconds
  }
)

problems <- list(
  diabetes64 = read_regression("diabetes64"),
  eyedata = read_regression("eyedata"),
  "100 x 1,000" = simulate_regression(100, 1000)
)
rates <- sapply(problems, function(data) {
  x <- scale(data$x)
  y <- drop(scale(data$y))
  sapply(samplers, function(sampler) {
    median(sapply(seeds, function(seed) {
      set.seed(seed)
      sampler(x, y, seed)
    }))
  })
})
ratio <- rates[1, ] / apply(rates[-(1:2), ], 2, max)
print(round(rbind(rates, "ratio to the best" = ratio), 1))

for (size in list(c(1e3, 100), c(1e5, 100), c(200, 1e4))) {
  data <- simulate_regression(size[1], size[2])
  gc(reset = TRUE)
  time <- system.time(fit <- fit_sparse(data$x, data$y, seed = 1))
  cat(sprintf(
    "n = %.0f, p = %.0f: %.2f CPU seconds, peak %.0f MB\n",
    size[1],
    size[2],
    cpu_seconds(time),
    sum(gc()[, 6])
  ))
}
