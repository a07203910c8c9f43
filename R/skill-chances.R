# Draws of what decides a solve, for some users or some problems. Levels are
# taken about the labels' mean, since the kernel works in single precision.

# With `tried`, only what decides success; otherwise also what decides a try.
user_draws <- function(fit, users, draws, tried) {
  own <- function(name) draws_of(fit, name, users, draws)
  origin <- difficulty_prior(fit)$origin
  c(
    list(skill = own(first_parameter(fit, "accuracy", "pf")) - origin),
    if (!tried && has_popularity(fit)) {
      list(
        reach = own(first_parameter(fit, "reach", "pf")) - origin,
        user_weight = exp(own("activity")),
        user_mix = fit$options$mix$users[, users, drop = FALSE]
      )
    } else if (!tried && "q_skip" %in% names(fit$dims)) {
      list(user_weight = 1 - own("q_skip"))
    }
  )
}

problem_draws <- function(fit, problems, draws, tried) {
  own <- function(name) {
    draws_of(fit, name, if (length(fit$dims[[name]])) problems else 1, draws)
  }
  failures <- fit$options$failures
  c(
    list(
      difficulty = own("d_true") - difficulty_prior(fit)$origin,
      inverse_sigma = 1 / own("sigma"),
      r = if (identical(failures, "some")) {
        own("shown")
      } else if (identical(failures, "none") && !tried) {
        0 * own("stray")
      }
    ),
    if (!tried && has_popularity(fit)) {
      list(
        problem_weight = exp(own("popularity")),
        problem_mix = fit$options$mix$problems[, problems, drop = FALSE],
        inverse_s_try = (failures != "all") /
          own(first_parameter(fit, "s_try", "sigma")),
        stray = own("stray")
      )
    }
  )
}

first_parameter <- function(fit, ...) {
  intersect(c(...), names(fit$dims))[1]
}

# `user` and `problem` index the columns of `tables`. With `sizes`, consecutive
# pairs are added up in groups. `output` is "mean", "draws" or "simulated".
pair_chances <- function(
  fit,
  tables,
  user,
  problem,
  output,
  sizes = rep(1L, length(user))
) {
  draws <- nrow(tables$skill)
  if (length(user) == 0) {
    return(matrix(0, if (output == "mean") 1 else draws, length(sizes)))
  }
  .Call(
    ffi_solve_chances,
    c(
      tables,
      list(
        draws = draws,
        user = user - 1L,
        problem = problem - 1L,
        group_start = c(0L, cumsum(sizes)),
        logit = as.integer(fit$options$link == "logit"),
        averages = as.integer(output == "mean"),
        simulates = as.integer(output == "simulated"),
        seed = if (output == "simulated") {
          sample.int(.Machine$integer.max, 1)
        } else {
          0L
        },
        cores = cores_for(length(user) * (draws / 100))
      )
    )
  )
}

# The same for the fit's own users and problems, by their numbers.
known_chances <- function(
  fit,
  user,
  problem,
  output,
  tried,
  draws = NULL,
  ...
) {
  users <- unique(user)
  problems <- unique(problem)
  tables <- c(
    user_draws(fit, users, draws, tried),
    problem_draws(fit, problems, draws, tried)
  )
  pair_chances(
    fit,
    tables,
    match(user, users),
    match(problem, problems),
    output,
    ...
  )
}

has_band <- function(fit) {
  options <- fit$options
  is.finite(options$band) &&
    options$untouched == "unknown" &&
    !all(is.na(fit$data$label))
}

check_generative <- function(fit) {
  check_current_model(fit)
  if (has_band(fit)) {
    fail(c(
      "A fit with a band cannot predict or simulate solves, since the band is
       drawn from them.",
      i = "Fit with {.code band = Inf}, or with the default,
           {.code attempts = \"popularity\"}."
    ))
  }
}

find_members <- function(names, data, what) {
  ids <- as_ids(names, what)
  at <- if (what == "user") {
    match_ids(ids, data$users)
  } else {
    match_problems(ids, data)
  }
  if (anyNA(at)) {
    fail(c(
      "The fit has no {what} called {some_of(ids[is.na(at)])}.",
      i = "Check the spelling. New users need {.fn score_users} or a new fit."
    ))
  }
  at
}

as_pairs <- function(fit, newdata) {
  if (!is.data.frame(newdata)) {
    refuse(newdata, "newdata", "a data frame of user and problem")
  }
  check_columns(newdata, c("user", "problem"), "newdata")
  list(
    user = find_members(newdata[["user"]], fit$data, "user"),
    problem = find_members(newdata[["problem"]], fit$data, "problem")
  )
}
