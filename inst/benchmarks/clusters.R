# How often the chosen k is right, beside each family's usual package, on data
# with 1 to 5 real clusters. Then time on the twins, and speed beside bayesm.

library(hmcfit)
library(mclust)
source("inst/benchmarks/mixture-data.R")

sets <- as.integer(Sys.getenv("SETS", "10"))
quietly <- function(code) {
  utils::capture.output(result <- suppressMessages(suppressWarnings(code)))
  result
}
least_of <- function(criterion) which.min(vapply(1:6, criterion, 0))

peers <- list(
  gaussian = function(x) Mclust(x, 1:6)$G,
  negative_binomial = function(x) {
    least_of(function(k) {
      model <- flexmix::FLXMRglm(family = "poisson")
      stats4::BIC(flexmix::stepFlexmix(x ~ 1, k = k, nrep = 2, model = model))
    })
  },
  categorical = function(x) {
    least_of(function(k) {
      items <- data.frame(x + 1)
      poLCA::poLCA(
        as.matrix(items) ~ 1,
        items,
        k,
        nrep = 4,
        calc.se = FALSE
      )$bic
    })
  },
  dirichlet_multinomial = function(x) {
    dimnames(x) <- lapply(dim(x), seq_len)
    least_of(function(k) {
      DirichletMultinomial::laplace(DirichletMultinomial::dmn(x, k))
    })
  }
)

for (name in scan(
  text = Sys.getenv("KINDS", toString(names(peers))),
  what = "",
  sep = ",",
  strip.white = TRUE,
  quiet = TRUE
)) {
  set.seed(1)
  right <- sapply(1:5, function(k) {
    rowMeans(replicate(sets, {
      x <- draw_clusters[[name]](sample(k, 300, TRUE, 1 + runif(k)), k)
      own <- quietly(fit_mixture(
        x,
        iter = 300,
        chains = 1,
        cores = 1
      ))$options$k
      c(hmcfit = own, peer = quietly(peers[[name]](x))) == k
    }))
  })
  cat("\n", name, ": share right, for k = 1 to 5\n")
  print(round(cbind(right, all = rowMeans(right)), 2))
}

cpu_seconds <- function(code) sum(system.time(code)[1:2])

for (x in list(
  as.matrix(faithful),
  draw_clusters$gaussian(sample(2, 2000, TRUE), 2)
)) {
  own_seconds <- cpu_seconds(
    fits <- lapply(1:10, function(seed) {
      fit_mixture(x, 2, seed = seed, cores = 1)
    })
  )
  own_ess <- sapply(fits, function(fit) {
    min(summary(fit, c("mu", "pi"))$summary[, "n_eff"])
  })
  seconds <- cpu_seconds(
    peer <- quietly(
      bayesm::rnmixGibbs(
        list(y = scale(x)),
        list(ncomp = 2),
        list(R = 4400, nprint = 0)
      )$nmix
    )
  )
  means <- t(sapply(peer$compdraw, function(draw) {
    c(draw[[1]]$mu, draw[[2]]$mu)
  }))
  ess <- min(apply(
    cbind(means, peer$probdraw)[-(1:400), ],
    2,
    posterior::ess_bulk
  ))
  cat(sprintf(
    "%d x %d: %.0f ESS a second, bayesm %.0f\n",
    nrow(x),
    ncol(x),
    sum(own_ess) / own_seconds,
    ess / seconds
  ))
}

twins <- system.file("extdata/Twins.csv", package = "DirichletMultinomial")
twins <- t(as.matrix(read.csv(twins, row.names = 1)))
for (seed in 1:5) {
  own <- cpu_seconds(fit <- fit_mixture(twins, 4, seed = seed))
  cat(sprintf(
    "Twins, k = 4: %.1f CPU seconds, %s, weights %s; dmn() %.1f\n",
    own,
    if (generics::glance(fit)$converged) "converged" else "not converged",
    toString(round(summary(fit, "pi")$summary[, "mean"], 3)),
    cpu_seconds(DirichletMultinomial::dmn(twins, 4, seed = seed))
  ))
}
