# The default skill model in plain R, a matrix of problems by users at a time.

plain_cdf <- function(options) if (options$link == "logit") plogis else pnorm

# The chances of a record, and of a record being a solve.
plain_record_chances <- function(p, options) {
  cdf <- plain_cdf(options)
  gap <- function(level) outer(-p$d_true, level, `+`)
  reached <- if (options$failures == "all") {
    0.5
  } else {
    cdf(gap(p$reach) / (p$s_try %||% p$sigma))
  }
  interest <- if (is.null(options$mix)) {
    1
  } else {
    crossprod(options$mix$problems, options$mix$users)
  }
  rate <- exp(outer(p$popularity, p$activity, `+`)) * interest * reached
  z <- gap(p$accuracy %||% p$pf) / p$sigma
  shown <- p$shown %||% (options$failures == "all")
  list(
    rate = (rate + p$stray) * is.finite(p$popularity),
    solve = if (shown > 0) cdf(z) / (cdf(z) + shown * cdf(-z)) else 1 + 0 * z,
    failure = shown * cdf(-z) / (cdf(z) + shown * cdf(-z))
  )
}

plain_popularity_cells <- function(p, fit) {
  chances <- plain_record_chances(p, fit$options)
  cells <- fit$data$cells
  at <- cbind(cells$problem, cells$user)
  terms <- -chances$rate
  outcome <- ifelse(cells$solved, chances$solve[at], chances$failure[at])
  terms[at] <- ifelse(is.na(cells$solved), 0, log(-expm1(terms[at]) * outcome))
  terms
}

# The median of each log-normal scale, and the sd of its log.
popularity_scales <- list(
  s_pf = c(0.22, 0.3),
  sigma = c(0.08, 0.4),
  s_a = c(1, 0.4),
  s_b = c(0.8, 0.4),
  stray = c(exp(-7), 1),
  s_try = c(0.1, 0.5),
  shown = c(exp(-0.5), 0.75)
)

usual_popularity <- function(p, label) {
  p$slope *
    (p$d_true - mean(label, na.rm = TRUE)) +
    is.na(label) * (p$mu_unrated %||% 0)
}

wall <- function(s_try) -(0.05 / s_try)^4

plain_popularity_prior <- function(p, label) {
  centre <- mean(label, na.rm = TRUE)
  normal <- function(x, mean, sd) sum(dnorm(x, mean, sd, log = TRUE))
  s_try <- p$s_try %||% p$sigma0 %||% p$sigma
  form <- p$pf
  if (!is.null(p$reach)) {
    form <- p$reach + 0.6 * s_try * (p$activity - p$mu_a)
  }
  offered <- is.finite(p$popularity)
  sum(
    if (!is.null(p$reach)) normal(c(form, p$accuracy), p$pf, 0.3 * p$s_pf),
    normal(p$activity, p$mu_a + p$slope_a * (form - p$mu_pf), p$s_a),
    normal(
      p$popularity[offered],
      usual_popularity(p, label)[offered],
      p$s_b
    ),
    normal(p$mu_a, -1, 2),
    normal(p$mu_unrated %||% 0, 0, 1),
    normal(c(p$slope, p$slope_a), 0, 2),
    normal(p$mu_pf, centre, 0.3),
    wall(s_try),
    unlist(Map(
      function(value, prior) {
        dlnorm(c(value, 1)[1], log(prior[1]), prior[2], TRUE)
      },
      replace(p, "sigma", p$sigma0 %||% p$sigma)[names(popularity_scales)],
      popularity_scales
    )),
    # The post's model has these instead.
    -normal(c(p$mu_pf - centre, p$s_pf, p$sigma0 %||% p$sigma), 0, 1),
    if (!is.null(p$s_sigma)) {
      stats::dlnorm(p$s_sigma, log(0.3), 0.35, log = TRUE) -
        normal(p$s_sigma, 0, 0.5)
    }
  )
}

plain_popularity_density <- function(fit) {
  label <- fit$data$label / fit$data$scale
  free <- is.na(label) | fit$options$label_sd > 0
  sizes <- vapply(fit$dims, prod, 0)
  sizes[c("d_true", "popularity")] <- c(sum(free), sum(fit$options$offered))
  owner <- factor(rep(names(sizes), sizes), names(sizes))
  scales <- grep("^s_|^sigma|^stray|^shown", names(sizes), value = TRUE)
  function(upars) {
    p <- split(upars, owner)
    jacobian <- sum(unlist(p[scales]))
    p[scales] <- lapply(p[scales], exp)
    p$d_true <- replace(label, free, p$d_true)
    p$popularity <- replace(
      0 * p$d_true - Inf,
      fit$options$offered,
      p$popularity
    )
    sum(plain_popularity_cells(p, fit)) +
      jacobian +
      plain_skill_prior(p, fit$data, fit$options) +
      plain_walk(p, fit) +
      plain_popularity_prior(p, label)
  }
}

popularity_truth <- function(label, users, failures, periods = 1) {
  centre <- mean(label, na.rm = TRUE)
  scales <- popularity_scales[seq_len(if (failures == "some") 7 else 5)]
  p <- c(
    lapply(scales, function(prior) rlnorm(1, log(prior[1]), prior[2])),
    list(
      mu_pf = rnorm(1, centre, 0.3),
      mu_a = rnorm(1, -1, 2),
      slope_a = rnorm(1, 0, 2),
      slope = rnorm(1, 0, 2),
      d_true = rnorm(
        length(label),
        replace(label, is.na(label), centre),
        ifelse(is.na(label), sd(label, na.rm = TRUE), 0.1)
      )
    )
  )
  if (log(runif(1)) > wall(p$s_try %||% p$sigma)) {
    return(popularity_truth(label, users, failures, periods))
  }
  p$pf <- rnorm(users, p$mu_pf, p$s_pf)
  if (periods > 1) {
    p$drift <- rnorm(1, 0, 0.1)
    p$s_walk <- rlnorm(1, log(0.04), 0.5)
    steps <- matrix(rnorm(users * (periods - 1), p$drift, p$s_walk), , users)
    p$pf <- c(apply(rbind(p$pf, steps), 2, cumsum))
    users <- users * periods
  }
  if (failures == "some") {
    p$accuracy <- rnorm(users, p$pf, 0.3 * p$s_pf)
  }
  form <- rnorm(users, p$pf, 0.3 * p$s_pf * (failures != "all"))
  p$activity <- rnorm(users, p$mu_a + p$slope_a * (form - p$mu_pf), p$s_a)
  if (failures != "all") {
    p$reach <- form - 0.6 * (p$s_try %||% p$sigma) * (p$activity - p$mu_a)
  }
  if (anyNA(label)) {
    p$mu_unrated <- rnorm(1)
  }
  p$popularity <- rnorm(length(label), usual_popularity(p, label), p$s_b)
  p
}

# A calibration case. The mesh needs about 100 users and problems, and a judge
# under 180 square is summed as a grid in the collective step.
popularity_case <- function(failures, users = 44, problems = 40, unrated = 0) {
  label <- c(seq(0, 1.1, length.out = problems - unrated), rep(NA, unrated))
  function() {
    p <- popularity_truth(label, users, failures)
    chances <- plain_record_chances(
      p,
      list(link = "logit", failures = failures)
    )
    at <- which(rexp(users * problems) < chances$rate)
    cells <- data.frame(
      user = col(chances$rate)[at],
      problem = row(chances$rate)[at],
      solved = runif(length(at)) < chances$solve[at]
    )
    list(
      fit = function(...) {
        judge <- new_judge(list(
          users = numbered("u", users),
          problems = numbered("p", problems),
          label = label,
          cells = cells
        ))
        untouched <- if (failures == "all") "skipped" else "unknown"
        fit_skill(judge, untouched = untouched, ...)
      },
      usable = all(seq_len(problems) %in% cells$problem) &&
        length(at) < 0.6 * users * problems &&
        any(cells$solved) &&
        all(cells$solved) == (failures == "none"),
      truth = p,
      measure = function(p) vapply(p, function(x) x[length(x)], 0)
    )
  }
}

# The same over three periods, in all of which every user is active.
period_case <- function(users = 10, problems = 20) {
  label <- setNames(seq(0, 1.1, length.out = problems), seq_len(problems))
  function() {
    p <- popularity_truth(label, users, "none", 3)
    rate <- plain_record_chances(
      p,
      list(link = "logit", failures = "none")
    )$rate
    at <- which(rexp(length(rate)) < rate)
    row <- col(rate)[at] - 1
    log <- data.frame(
      user = row %/% 3,
      problem = row(rate)[at],
      time = row %% 3
    )
    log <- log[!duplicated(log[1:2]), ]
    usable <- nrow(unique(log[-2])) == 3 * users &&
      all(seq_len(problems) %in% log$problem)
    judge <- if (usable) skill_data(log, label)
    rows <- if (usable) split_by_period(judge, 0:2)
    list(
      fit = function(...) fit_skill(judge, period = 0:2, ...),
      usable = usable && is.null(period_interests(rows)),
      truth = p,
      measure = function(p) vapply(p, function(x) x[length(x)], 0)
    )
  }
}

# The benchmark's simulated classes and its checks on real logs.
judge_checks <- once(function() benchmark_code("judge-data.R"))

brief_fit <- function(judge, ...) {
  unchecked(fit_skill(
    judge,
    ...,
    chains = 2,
    iter = 250,
    warmup = 100,
    seed = 1
  ))
}

# Two eras, whose users mostly keep to their own problems.
era_judge <- once(function() {
  withr::local_seed(1)
  judge <- simulate_judge(160, 300, attempts = "popularity", try_rate = 0.5)
  own_era <- judge$cells$user %% 2 == judge$cells$problem %% 2
  kept <- own_era | runif(length(own_era)) < 0.05
  judge$cells <- judge$cells[kept, ]
  judge
})

# What a random walk adds to the prior of independent skills.
plain_walk <- function(p, fit) {
  periods <- fit$options$periods
  if (is.null(periods)) {
    return(0)
  }
  later <- which(duplicated(periods$user))
  gap <- periods$period[later] - periods$period[later - 1]
  sum(
    dnorm(
      p$pf[later],
      p$pf[later - 1] + p$drift * gap,
      p$s_walk * sqrt(gap),
      log = TRUE
    ),
    -dnorm(p$pf[later], p$mu_pf, p$s_pf, log = TRUE),
    dnorm(p$drift, 0, 0.1, log = TRUE),
    dlnorm(p$s_walk, log(0.04), 0.5, log = TRUE)
  )
}
