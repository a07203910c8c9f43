# An exam's model as the C code and the shared R code see it. An observation is
# one person's answers, with their skill integrated out.

is_exam_fit <- function(fit) inherits(fit, "exam_fit")

fit_exam <- function(data, arguments, settings) {
  own <- c("discrimination", "guessing")
  defaults <- lapply(formals(fit_skill)[setdiff(names(arguments), own)], eval)
  given <- names(defaults)[
    !mapply(identical, defaults, arguments[names(defaults)])
  ]
  if (length(given) > 0) {
    fail("An exam has no {.arg {given[1]}}. Leave it out.")
  }
  signs <- answer_signs(data)
  if (anyNA(signs) || any(dim(signs) < c(2, 3))) {
    fail("An exam needs two or more people, and three or more items. Add some.")
  }
  centred <- (signs -
    rep(colSums(signs) / pmax(colSums(signs != 0), 1), each = nrow(signs))) *
    abs(signs)
  options <- list(
    discrimination = check_choice(
      arguments$discrimination %||% "item",
      c("item", "common"),
      "discrimination"
    ),
    guessing = check_flag(arguments$guessing, "guessing"),
    anchor = which.max(colSums(centred * (rowSums(centred) - centred))),
    untouched = "failed"
  )
  run_fit(
    new_fit(c("exam_fit", "skill_fit"), data, options, arguments),
    settings
  )
}

#' @export
model_spec.exam_fit <- function(fit) {
  signs <- answer_signs(fit$data)
  marks <- rowSums(signs) / pmax(rowSums(signs != 0), 1)
  list(
    model = "exam",
    sign = signs,
    skill_guess = stats::qnorm(rank(marks) / (length(marks) + 1)),
    anchor = unname(fit$options$anchor) - 1L,
    is_common = fit$options$discrimination == "common",
    has_guessing = fit$options$guessing
  )
}

#' @export
variable_labels.exam_fit <- function(fit) {
  of_items <- setdiff(names(fit$dims)[lengths(fit$dims) == 1], "pf")
  lapply(fit$dims[of_items], function(dim) fit$data$problems)
}

#' @export
can_drop.exam_fit <- function(fit) FALSE

#' @export
overview.exam_fit <- function(fit) {
  skills <- stored_summary(fit, "pf")
  spread <- stats::var(skills[, "mean"])
  list(
    title = c(
      sprintf("Logistic item response model: %s.", exam_size(fit$data)),
      sprintf(
        "Reliability is %.2f. See ranking() and item_table().",
        spread / (spread + mean(skills[, "sd"]^2))
      )
    ),
    sampler = "HMC by blocks, with exact moves of the whole scale",
    pars = names(fit$dims)[lengths(fit$dims) == 0]
  )
}

#' @export
cautions.exam_fit <- function(fit) {
  reversed <- fit$data$problems[is_reversed(fit)]
  if (length(reversed) > 0) {
    paste0(
      "Weaker people do better on ",
      toString(reversed, 200),
      ". Check the key."
    )
  }
}

is_reversed <- function(fit) {
  rep_len(
    unname(stored_summary(fit, "discrimination")[, "97.5%"]) < 0,
    length(fit$data$problems)
  )
}

# Each parameter with a row a draw, and a column for each of `items`.
item_draws <- function(
  fit,
  items = seq_along(fit$data$problems),
  draws = NULL
) {
  intercept <- draws_of(fit, "intercept", items, draws)
  at <- if (fit$options$discrimination == "common") {
    rep(1L, length(items))
  } else {
    items
  }
  list(
    discrimination = draws_of(fit, "discrimination", at, draws),
    intercept = intercept,
    guess = if (fit$options$guessing) {
      draws_of(fit, "guess", items, draws)
    } else {
      0 * intercept
    }
  )
}

right_chance <- function(items, skill) {
  items$guess +
    (1 - items$guess) *
      stats::plogis(items$discrimination * skill + items$intercept)
}

# For pairs of person and item, with a row a draw.
answer_chances <- function(fit, people, items, draws = NULL) {
  right_chance(
    item_draws(fit, items, draws),
    draws_of(fit, "pf", people, draws)
  )
}

# Nodes as far apart as the least sd that a person's skill can have.
skill_grid <- function(items) {
  seq(-6, 6, by = min(0.4, 2 / sqrt(sum(colMeans(items$discrimination^2)))))
}

# People by nodes: the log of the node's prior weight times the likelihood, in a
# draw.
grid_log_weights <- function(answers, items, draw, grid) {
  own <- lapply(items, function(x) x[draw, ])
  chance <- right_chance(
    own,
    matrix(grid, length(own$intercept), length(grid), TRUE)
  )
  logs <- log(pmax(rbind(chance, 1 - chance), 1e-300))
  answers %*%
    logs +
    rep(log(proportions(stats::dnorm(grid))), each = nrow(answers))
}

right_and_wrong <- function(signs) 1 * cbind(signs > 0, signs < 0)

#' @export
pointwise_log_lik.exam_fit <- function(fit, newdata, ...) {
  check_no_dots(...)
  answers <- right_and_wrong(answer_signs(
    if (is.null(newdata)) fit$data else new_examinees(fit, newdata)
  ))
  check_draws_fit(nrow(answers), draw_count(fit))
  items <- item_draws(fit)
  grid <- skill_grid(items)
  totals <- vapply(
    seq_len(draw_count(fit)),
    function(draw) {
      log_mean_exp(t(grid_log_weights(answers, items, draw, grid)))
    },
    numeric(nrow(answers))
  )
  t(matrix(totals, nrow(answers))) + log(length(grid))
}

#' @export
predictive_draws.exam_fit <- function(fit, newdata, draws, random, ...) {
  check_no_dots(...)
  pairs <- if (is.null(newdata)) fit$data$cells else as_pairs(fit, newdata)
  group <- if (is.null(newdata)) pairs$user else seq_along(pairs$user)
  count <- if (is.null(newdata)) length(fit$data$users) else length(group)
  check_draws_fit(count, length(draws))
  totals <- matrix(0, length(draws), count)
  for (at in in_batches(length(group), length(draws))) {
    chances <- answer_chances(fit, pairs$user[at], pairs$problem[at], draws)
    if (random) {
      chances[] <- stats::runif(length(chances)) < chances
    }
    own <- unique(group[at])
    totals[, own] <- totals[, own] + t(rowsum(t(chances), group[at], FALSE))
  }
  totals
}

#' @export
predict.exam_fit <- function(object, newdata = NULL, type = "success", ...) {
  object <- check_fit(object)
  check_no_dots(...)
  check_choice(type, c("success", "solved"))
  note_approximate(object)
  pairs <- as_pairs(object, newdata)
  as.double(unlist(lapply(
    in_batches(length(pairs$user), draw_count(object)),
    function(at) {
      colMeans(answer_chances(object, pairs$user[at], pairs$problem[at]))
    }
  )))
}

# Other people's answers, on the fit's items.
new_examinees <- function(fit, responses, ...) {
  check_no_dots(...)
  data <- if (inherits(responses, "exam_data")) {
    responses
  } else {
    exam_data(responses)
  }
  check_judge(data)
  data$cells$problem <- find_members(data$problems, fit$data, "item")[
    data$cells$problem
  ]
  data$problems <- fit$data$problems
  data
}

# A row for each of evenly spaced quantiles of each person's skill.
examinee_points <- function(fit, data) {
  answers <- right_and_wrong(answer_signs(data))
  items <- item_draws(fit, draws = spread_draws(fit, 64))
  grid <- skill_grid(lapply(items, `*`, 4))
  weights <- Reduce(
    function(sum, draw) {
      logs <- grid_log_weights(answers, items, draw, grid)
      sum + exp(logs - log_mean_exp(t(logs)))
    },
    seq_len(nrow(items$intercept)),
    0
  )
  apply(proportions(weights, 1), 1, function(own) {
    stats::approx(
      cumsum(own) - own / 2,
      grid,
      stats::ppoints(400),
      rule = 2,
      ties = "ordered"
    )$y
  })
}
