# The other families beside their peers: the smallest bulk ESS of beta and tau a
# CPU second, and held-out log loss beside cv.glmnet's. SEEDS sets how many
# seeds.

library(hmcfit)
source("inst/benchmarks/stan.R")
source("inst/benchmarks/regression-data.R")
seeds <- seq_len(as.integer(Sys.getenv("SEEDS", "3")))

real <- function(name, package) {
  get(utils::data(list = name, package = package, envir = environment()))
}
binary <- function(x, y) {
  x <- unname(as.matrix(x))
  list(x = scale(x)[, ], y = as.integer(factor(y)) - 1, family = "binomial")
}
sonar <- real("Sonar", "mlbench")
pima <- rbind(MASS::Pima.tr, MASS::Pima.te)
colon <- real("Colon", "plsgenomics")
prostate <- real("prostate", "spls")
real_sets <- list(
  Sonar = binary(sonar[1:60], sonar$Class),
  Pima = binary(pima[1:7], pima$type),
  colon = binary(log(colon$X), colon$Y),
  prostate = binary(prostate$x, prostate$y)
)

program <- stan_build("glm_tuned")
peer_rate <- function(code, draws) {
  time <- system.time(capture.output(result <- suppressWarnings(code)))
  smallest_ess(draws(result)) / cpu_seconds(time)
}
samplers <- list(
  hmcfit = function(data, seed) {
    time <- system.time(
      fit <- suppressWarnings(
        fit_sparse(
          data$x,
          data$y,
          stan_prior,
          family = data$family,
          seed = seed,
          cores = 1
        )
      )
    )
    min(summary(fit, c("beta", "tau"))$summary[, "n_eff"]) / cpu_seconds(time)
  },
  Stan = function(data, seed) {
    run <- stan_run(
      program,
      stan_family_data(data),
      c("num_warmup=300", "num_samples=700"),
      seed
    )
    smallest_ess(run$draws[grep("^beta|^tau$", names(run$draws))]) / run$seconds
  },
  bayesreg = function(data, seed) {
    peer_rate(
      bayesreg::bayesreg(
        y ~ .,
        data.frame(y = factor(data$y), data$x),
        "logistic",
        "hs",
        n.samples = 2000,
        burnin = 300,
        thin = 1,
        n.cores = 1
      ),
      function(fit) cbind(t(fit$beta), c(fit$tau2))
    )
  },
  rstanarm = function(data, seed) {
    peer_rate(
      rstanarm::stan_glm(
        y ~ x,
        binomial,
        data.frame(y = data$y, x = I(data$x)),
        prior = rstanarm::hs(
          global_scale = 2 / sqrt(nrow(data$x)),
          slab_scale = 2
        ),
        chains = 1,
        iter = 600,
        adapt_delta = 0.8,
        seed = seed,
        refresh = 0
      ),
      as.matrix
    )
  }
)

set.seed(1)
problems <- c(
  real_sets[1:2],
  list(
    "binomial 100 x 300" = simulate_family("binomial", 100, 300, c(2, -1.5, 1))
  ),
  sapply(other_families, simulate_family, n = 500, p = 30, simplify = FALSE)
)
rates <- sapply(problems, function(data) {
  vapply(
    seq_along(samplers),
    function(at) {
      if (at > 2 && data$family != "binomial") {
        return(NA)
      }
      median(sapply(seeds, function(seed) samplers[[at]](data, seed)))
    },
    0
  )
})
rownames(rates) <- names(samplers)
print(round(
  rbind(rates, ratio = rates[1, ] / apply(rates[-1, ], 2, max, na.rm = TRUE)),
  1
))

cat("\nLog loss in five folds\n")
print(round(
  digits = 3,
  sapply(real_sets, function(data) {
    set.seed(1)
    folds <- sample(rep_len(1:5, length(data$y)))
    chances <- matrix(
      0,
      length(folds),
      2,
      dimnames = list(NULL, c("hmcfit", "glmnet"))
    )
    for (held in split(seq_along(folds), folds)) {
      x <- data$x[-held, ]
      y <- data$y[-held]
      fit <- suppressWarnings(fit_sparse(
        x,
        y,
        chains = 2,
        iter = 900,
        warmup = 150
      ))
      lasso <- glmnet::cv.glmnet(x, y, family = "binomial")
      chances[held, ] <- cbind(
        predict(fit, data$x[held, ]),
        predict(lasso, data$x[held, ], s = "lambda.min", type = "response")
      )
    }
    -colMeans(log(abs(1 - data$y - chances)))
  })
))
