small_judge <- once(function() {
  withr::with_seed(1, simulate_judge(users = 40, problems = 30))
})

fit_post <- function(...) fit_skill(..., attempts = "skip")

small_skill_fit <- once(function() fit_post(small_judge(), seed = 1))

aoj <- once(function() aoj_data(shared_file("aoj")))

aoj_fit <- once(function() fit_post(aoj(), seed = 1))

quick_skill_fit <- function(judge, ..., attempts = "skip") {
  unchecked(fit_skill(
    judge,
    ...,
    attempts = attempts,
    chains = 1,
    iter = 120,
    seed = 1
  ))
}

# What follows restates the model in plain R, a matrix of cells at a time.
cell_kinds <- function(judge, options) {
  state <- matrix("", length(judge$problems), length(judge$users))
  solved <- judge$cells$solved
  state[cbind(judge$cells$problem, judge$cells$user)] <-
    ifelse(is.na(solved), "absent", ifelse(solved, "solved", "failed"))
  label <- judge$label / judge$scale
  hardest <- apply(state == "solved", 2, function(own) {
    if (all(is.na(label[own]))) NA else max(label[own], na.rm = TRUE)
  })
  band <- options$band / judge$scale + (options$edges == "exact") * 1e-9
  untouched <- array("either", dim(state))
  untouched[which(outer(label, hardest - band, `<`))] <- "skipped"
  untouched[which(outer(label, hardest + band, `>`))] <- "failed"
  if (options$untouched != "unknown") {
    untouched[] <- options$untouched
  }
  ifelse(state == "", untouched, state)
}

plain_cells <- function(p, kinds, options) {
  z <- outer(-p$d_true, p$pf, `+`) / p$sigma
  cdf <- if (options$link == "logit") stats::plogis else stats::pnorm
  logit_try <- if (!is.null(p$q_skip)) {
    outer(0 * p$d_true, -stats::qlogis(p$q_skip), `+`)
  } else {
    array(Inf, dim(z))
  }
  try <- stats::plogis(logit_try, log.p = TRUE)
  skipped <- stats::plogis(-logit_try, log.p = TRUE)
  failed <- try + cdf(-z, log.p = TRUE)
  terms <- cbind(
    solved = c(try + cdf(z, log.p = TRUE)),
    failed = c(failed),
    skipped = c(skipped),
    either = c(log(exp(skipped) + exp(failed))),
    absent = 0
  )
  array(terms[cbind(seq_along(z), match(kinds, colnames(terms)))], dim(z))
}

plain_skill_prior <- function(p, judge, options) {
  normal <- function(x, mean, sd) sum(stats::dnorm(x, mean, sd, log = TRUE))
  label <- judge$label / judge$scale
  rated <- !is.na(label)
  centre <- if (any(rated)) mean(label[rated]) else 0.5
  spread <- if (any(rated)) stats::sd(label[rated]) else 0.25
  skill <- (p$pf - p$mu_pf) / p$s_pf
  sum(
    stats::dt(skill, options$skill_df, log = TRUE) - log(p$s_pf),
    normal(p$mu_pf, centre, 1),
    normal(c(p$s_pf, p$sigma0 %||% p$sigma), 0, 1),
    normal(p$d_true[!rated], centre, spread),
    if (options$label_sd > 0) {
      normal(p$d_true[rated], label[rated], options$label_sd / judge$scale)
    },
    if (!is.null(p$sigma0)) {
      normal(p$s_sigma, 0, 0.5) +
        sum(stats::dlnorm(p$sigma, log(p$sigma0), p$s_sigma, log = TRUE))
    }
  )
}

# The log density as a function of the unconstrained vector, Jacobian included.
plain_skill_density <- function(fit) {
  judge <- fit$data
  kinds <- cell_kinds(judge, fit$options)
  free <- is.na(judge$label) | fit$options$label_sd > 0
  sizes <- vapply(fit$dims, prod, 0)
  sizes[["d_true"]] <- sum(free)
  owner <- factor(rep(names(sizes), sizes), names(sizes))
  scales <- grep("^s_|^sigma", names(sizes), value = TRUE)
  function(upars) {
    p <- split(upars, owner)
    total <- sum(unlist(p[scales]))
    p[scales] <- lapply(p[scales], exp)
    if (!is.null(p$q_skip)) {
      total <- total + sum(stats::dlogis(p$q_skip, log = TRUE))
      p$q_skip <- stats::plogis(p$q_skip)
      skips <- 1 / (fit$options$try_rate %||% 0.5) - 1
      total <- total + sum(dbeta(p$q_skip, skips, 1, log = TRUE))
    }
    p$d_true <- replace(judge$label / judge$scale, free, p$d_true)
    sum(plain_cells(p, kinds, fit$options)) +
      total +
      plain_skill_prior(p, judge, fit$options)
  }
}

# The post's model's gradient in closed form, since AOJ is too large to nudge.
plain_skill_gradient <- function(fit, upars) {
  kinds <- cell_kinds(fit$data, fit$options)
  p <- lapply(constrain_pars(fit, upars), as.vector)
  z <- outer(-p$d_true, p$pf, `+`) / p$sigma
  skip <- p$q_skip[col(z)]
  hazard <- function(z) exp(dnorm(z, log = TRUE) - pnorm(z, log.p = TRUE))
  either <- (kinds == "either") / (skip + (1 - skip) * pnorm(-z))
  by_z <- (kinds == "solved") *
    hazard(z) -
    (kinds == "failed") * hazard(-z) -
    either * (1 - skip) * dnorm(z)
  by_logit <- (kinds == "skipped") *
    (1 - skip) -
    (kinds %in% c("solved", "failed")) * skip +
    either * skip * (1 - skip) * pnorm(z)
  label <- fit$data$label / fit$data$scale
  skill <- (p$pf - p$mu_pf) / p$s_pf
  c(
    colSums(by_z) / p$sigma - skill / p$s_pf,
    -rowSums(by_z) / p$sigma - (p$d_true - label) / 0.1^2,
    colSums(by_logit) + 1 - 2 * p$q_skip,
    sum(skill) / p$s_pf - (p$mu_pf - mean(label)),
    sum(skill^2 - 1) + 1 - p$s_pf^2,
    -sum(by_z * z) + 1 - p$sigma^2
  )
}

posterior_upars <- function(fit, draws) {
  lapply(draws, function(draw) unconstrain_pars(fit, draw_as_list(fit, draw)))
}

expect_plain_density <- function(fit, plain = plain_skill_density(fit)) {
  points <- posterior_upars(fit, c(10, 30, 50))
  slope <- numeric_gradient(plain, points[[1]])
  on_each_path({
    gaps <- vapply(points, function(u) log_prob(fit, u) - plain(u), 0)
    expect_lt(diff(range(gaps)), 0.01)
    expect_lt(relative_gap(grad_log_prob(fit, points[[1]]), slope), 1e-4)
  })
}

# A judge drawn from the model under `options`, written apart from
# simulate_judge(). `recorded` is the share of failures that the log shows.
option_judge <- function(
  users,
  problems,
  options = list(),
  recorded = 0,
  unrated = 0,
  closed = 0
) {
  label <- c(0, 1100, sample(0:11 * 100, problems - 2, TRUE))
  label[sample(3:problems, unrated * problems)] <- NA
  rated <- !is.na(label)
  d <- rnorm(
    problems,
    ifelse(rated, label, mean(label[rated])),
    ifelse(rated, options$label_sd %||% 100, sd(label[rated]))
  )
  skill <- 550 + 250 * rt(users, options$skill_df %||% Inf)
  sigma <- 120 *
    exp(rnorm(problems, sd = 0.4 * identical(options$sigma, "problem")))
  luck <- if (identical(options$link, "logit")) rlogis else rnorm
  tries <- rep(
    if (identical(options$untouched, "failed")) 1 else runif(users),
    each = problems
  )
  tried <- runif(users * problems) < tries
  won <- outer(-d, skill, `+`) + sigma * luck(users * problems) > 0
  open <- runif(users * problems) >= closed
  at <- which(!open | tried & (won | runif(users * problems) < recorded))
  cells <- data.frame(
    user = col(won)[at],
    problem = row(won)[at],
    solved = ifelse(open[at], won[at], NA)
  )
  judge <- new_judge(list(
    users = numbered("u", users),
    problems = numbered("p", problems),
    label = label,
    cells = cells
  ))
  judge$truth <- list(skill = skill, difficulty = d)
  judge
}

model_options <- lapply(
  list(
    list(),
    list(sigma = "problem"),
    list(untouched = "skipped"),
    list(untouched = "failed"),
    list(sigma = "problem", label_sd = 0, link = "logit")
  ),
  c,
  attempts = "skip"
)
