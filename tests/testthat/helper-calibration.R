# Simulation-based calibration: if truth is drawn from the prior and data from
# the truth, the truth's rank among a right sampler's draws is uniform. A case
# returns a `fit` function, the `truth`, and a function that measures the same
# in draws.

half_normal <- function(sd) abs(rnorm(1, 0, sd))

skill_case <- function(..., unrated = FALSE, closed = 0, problems = 8) {
  options <- list(...)
  has <- function(value) value %in% unlist(options)
  function() {
    users <- 10
    label <- c(0, 0.2, 0.4, 0.5, 0.7, 0.9, 1.1, if (unrated) NA else 0.6)
    label <- rep_len(label, problems)
    centre <- mean(label, na.rm = TRUE)
    spread <- ifelse(
      is.na(label),
      sd(label, na.rm = TRUE),
      options$label_sd %||% 0.1
    )
    p <- list(
      mu_pf = rnorm(1, centre),
      s_pf = half_normal(1),
      sigma = half_normal(1)
    )
    p$pf <- p$mu_pf + p$s_pf * rt(users, options$skill_df %||% Inf)
    p$d_true <- rnorm(problems, replace(label, is.na(label), centre), spread)
    if (has("problem")) {
      p[c("sigma0", "s_sigma")] <- list(p$sigma, half_normal(0.5))
      p$sigma <- rlnorm(problems, log(p$sigma0), p$s_sigma)
    }
    tries <- 1
    if (!has("failed")) {
      p$q_skip <- runif(users)^(1 / (1 / (options$try_rate %||% 0.5) - 1))
      tries <- rep(1 - p$q_skip, each = problems)
    }
    won <- runif(users * problems) <
      (if (has("logit")) plogis else pnorm)(
        outer(-p$d_true, p$pf, `+`) / p$sigma
      )
    open <- runif(users * problems) >= closed
    at <- which(
      !open | runif(users * problems) < tries & (won | has("skipped"))
    )
    cells <- data.frame(
      user = col(won)[at],
      problem = row(won)[at],
      solved = ifelse(open[at], won[at], NA)
    )
    judge <- new_judge(list(
      users = letters[1:10],
      problems = numbered("p", problems),
      label = label,
      cells = cells
    ))
    if (all(spread == 0)) {
      p$d_true <- NULL
    }
    list(
      fit = function(...) {
        do.call(fit_skill, c(list(judge, band = Inf, ...), options))
      },
      usable = any(cells$solved %in% TRUE) &&
        (!has("skipped") || any(cells$solved %in% FALSE)),
      truth = p,
      measure = function(p) vapply(p, function(x) x[length(x)], 0)
    )
  }
}

# With `defaults`, the intercept is flat and the prior of sigma is 1 / sigma.
# Those are invariant to shifts and scalings, so ranks are uniform for any
# truth.
sparse_case <- function(prior, rows, columns, defaults = FALSE) {
  function() {
    x <- matrix(rnorm(rows * columns), rows) + rnorm(rows)
    x <- sweep(x, 2, defaults * colMeans(x))
    x <- sweep(x, 2, sqrt(colMeans(x^2)), `/`)
    p <- list(
      sigma = half_normal(1),
      lambda = prior_families[[prior$family]]$draw(columns, prior$df)
    )
    p$tau <- abs(rcauchy(1, 0, prior$global_scale %||% (p$sigma / sqrt(rows))))
    prior$point_mass <- FALSE
    if (is.finite(prior$slab_scale)) {
      p$c <- prior$slab_scale * sqrt(prior$slab_df / rchisq(1, prior$slab_df))
    }
    p$beta <- rnorm(columns) / sqrt((p$tau * p$lambda)^-2 + (p$c %||% Inf)^-2)
    y <- drop(x %*% p$beta) + rnorm(rows, 0, p$sigma)
    # The slab's scale is given in sds of y, but must not depend on y here.
    prior$slab_scale <- prior$slab_scale / sqrt(mean(y^2))
    list(
      fit = function(...) {
        own <- if (!defaults) list(intercept = FALSE, sigma_prior = 1)
        do.call(fit_sparse, c(list(x, y, prior, ...), own))
      },
      usable = sd(y) < 1000,
      truth = p,
      measure = function(p) {
        c(
          vapply(p, `[`, 0, 1),
          largest = max(p$lambda),
          misfit = sum((y - x %*% p$beta)^2) / p$sigma^2
        )
      }
    )
  }
}

calibration_cases <- function() {
  priors <- c(all_priors, list(prior_horseshoe(global_scale = 0.3)))
  sparse <- function(shape, ...) {
    setNames(
      lapply(priors, sparse_case, ...),
      paste0(shape, ": ", vapply(priors, format, ""))
    )
  }
  families <- function(shape, ...) {
    names <- names(regression_families)
    setNames(lapply(names, family_case, ...), paste0(names, ": ", shape))
  }
  c(
    list(
      "skill" = skill_case(),
      "skill: logit, Student-t" = skill_case(link = "logit", skill_df = 5),
      "skill: few tries" = skill_case(try_rate = 0.25),
      "skill: fixed labels" = skill_case(label_sd = 0),
      "skill: unrated, closed" = skill_case(unrated = TRUE, closed = 0.2),
      "skill: known skips" = skill_case(untouched = "skipped"),
      "skill: compulsory" = skill_case(untouched = "failed"),
      "skill: own sigmas" = skill_case(sigma = "problem"),
      "skill: on the mesh" = skill_case(problems = 120),
      "popularity" = popularity_case("none"),
      "popularity: on the mesh" = popularity_case("none", 190, 180),
      "popularity: failures" = popularity_case("some"),
      "popularity: known skips" = popularity_case("all"),
      "popularity: unrated" = popularity_case("none", 12, 30, 20),
      "popularity: over time" = period_case(),
      "exam" = exam_case(),
      "exam: one parameter" = exam_case("common"),
      "exam: guessing" = exam_case(guessing = TRUE),
      "tall: defaults" = sparse_case(prior_horseshoe(), 12, 4, TRUE),
      "wide: flat intercept" = sparse_case(prior_horseshoe(), 7, 10, TRUE),
      "binomial: lasso" = family_case("binomial", 20, 4, prior = prior_lasso),
      "binomial: point mass, horseshoe+" = family_case(
        "binomial",
        12,
        30,
        TRUE,
        prior_horseshoe_plus
      ),
      "mixture: multinomial" = mixture_case("multinomial", 3),
      "mixture: Poisson" = mixture_case("poisson", 2),
      "mixture: negative binomial" = mixture_case("negative_binomial", 2),
      "mixture: Dirichlet-multinomial" = mixture_case(
        "dirichlet_multinomial",
        2
      ),
      "mixture: latent classes" = mixture_case("categorical", 3),
      "mixture: Gaussian" = mixture_case("gaussian", 2)
    ),
    families("tall", 20, 4),
    families("point mass", 12, 30, TRUE),
    sparse("tall", 12, 4),
    sparse("wide", 6, 10)
  )
}

ranked_draws <- 19

# A row a replication. Whether a data set is `usable` depends on it alone, so
# drawing again keeps the ranks uniform. `pick` chooses the draws to rank the
# truth among.
calibration_ranks <- function(
  case,
  replications,
  ...,
  pick = function(fit) spread_draws(fit, ranked_draws)
) {
  do.call(
    rbind,
    lapply(seq_len(replications), function(replication) {
      repeat {
        own <- case()
        if (own$usable) break
      }
      fit <- unchecked(own$fit(chains = 1, cores = 1, ...))
      draws <- extract(fit, names(own$truth))
      measured <- vapply(
        pick(fit),
        function(t) own$measure(one_draw(draws, t)),
        own$measure(own$truth)
      )
      truth <- own$measure(own$truth)
      ties <- rowSums(measured == truth)
      rowSums(measured < truth) + floor(runif(length(ties)) * (ties + 1))
    })
  )
}

# The chance that uniform ranks would leave the narrowest simultaneous band, of
# equal binomial tails, that these ranks' ECDF stays inside (Saeilynoja,
# Buerkner and Vehtari).
ecdf_p_value <- function(ranks) {
  n <- length(ranks)
  share <- seq_len(ranked_draws) / (ranked_draws + 1)
  tail_of <- function(count, p) {
    pmin(pbinom(count, n, p), pbinom(count - 1, n, p, lower.tail = FALSE))
  }
  narrowest <- min(tail_of(cumsum(tabulate(ranks + 1, ranked_draws)), share))
  inside <- c(1, numeric(n))
  left_band <- 0
  for (i in seq_along(share)) {
    step <- outer(0:n, 0:n, function(to, from) {
      dbinom(to - from, n - from, 1 / (ranked_draws + 2 - i))
    })
    inside <- drop(step %*% inside)
    outside <- tail_of(0:n, share[i]) <= narrowest * (1 + 1e-9)
    left_band <- left_band + sum(inside[outside])
    inside[outside] <- 0
  }
  left_band
}

# The smallest over the quantities, times their number.
calibration_p_value <- function(ranks) {
  min(1, ncol(ranks) * apply(ranks, 2, ecdf_p_value))
}
