#' Simulate a judge
#'
#' Draws a judge that looks like AOJ from one of the [skill
#' models][skill_models]. Labels run from 100 to 1200, and time and memory
#' follow the number of tries. Use [set.seed()] to repeat it.
#'
#' @param users,problems Whole numbers, up to 10 million and 1 million.
#' @param skill_mean,skill_sd Numbers: the distribution of skills.
#' @param label_sd Number: the sd of a true difficulty about its label.
#' @param sigma Number: the scale of luck, as a gap in skill.
#' @param try_rate Number between 0 and 1: the mean share of problems that a
#'   user tries. At 0.5, `q_skip` is uniform, as in the post. At most
#'   200 million tries may be expected.
#' @param attempts String: `"skip"` draws from the post's model with no band,
#'   and `"popularity"` from the default model, with no failures recorded.
#' @return A judge, as from [skill_data()]. Its `truth` is a list of `skill`,
#'   `difficulty`, `q_skip` and `sigma`, and with popularity also `reach`,
#'   `activity` and `popularity`. Like the arguments, it is in label
#'   units.
#' @export
#' @examples
#' judge <- simulate_judge(users = 100, problems = 60)
#' judge
#' head(judge$truth$skill)
simulate_judge <- function(
  users = 300,
  problems = 200,
  skill_mean = 450,
  skill_sd = 230,
  label_sd = 100,
  sigma = 80,
  try_rate = 0.5,
  attempts = "skip"
) {
  users <- check_count(users, max = 1e7)
  problems <- check_count(problems, min = 2, max = 1e6)
  try_rate <- check_number(try_rate, 0, 1, above = TRUE)
  if (try_rate * users * problems > 2e8) {
    fail("That is over 200 million tries. Lower {.arg try_rate} or the sizes.")
  }
  grid <- c(seq(100, 550, by = 50), seq(600, 1200, by = 100))
  weight <- stats::dnorm(grid, 450, 330)
  label <- sort(c(range(grid), sample(grid, problems - 2, TRUE, weight)))
  truth <- list(
    skill = stats::rnorm(
      users,
      check_number(skill_mean, -1e6, 1e6),
      check_number(skill_sd, 0, 1e6)
    ),
    difficulty = stats::rnorm(problems, label, check_number(label_sd, 0, 1e6)),
    q_skip = stats::rbeta(users, 1 / try_rate - 1, 1),
    sigma = check_number(sigma, 0, 1e6)
  )
  draw <- list(skip = draw_by_skipping, popularity = draw_by_popularity)
  drawn <- draw[[check_choice(attempts, names(draw))]](truth, try_rate)
  judge <- new_judge(list(
    users = numbered("user", users),
    problems = numbered("p", problems),
    label = label,
    cells = drawn$cells
  ))
  judge$truth <- drawn$truth
  judge
}

draw_by_skipping <- function(truth, try_rate) {
  problems <- length(truth$difficulty)
  tries <- stats::rbinom(length(truth$skill), problems, 1 - truth$q_skip)
  user <- rep(seq_along(tries), tries)
  problem <- unlist(lapply(tries, function(count) {
    sample.int(problems, count, useHash = count < problems / 20)
  }))
  luck <- stats::rnorm(length(user), sd = truth$sigma)
  won <- truth$skill[user] + luck > truth$difficulty[problem]
  list(truth = truth, cells = solves_of(user, problem, won))
}

# Each user meets problems as a Poisson process, which success then thins.
draw_by_popularity <- function(truth, try_rate) {
  users <- length(truth$skill)
  problems <- length(truth$difficulty)
  busy <- stats::rnorm(users, 0, 0.8)
  truth$popularity <- stats::rnorm(problems, 0, 0.6)
  truth$activity <- busy + log(-log1p(-min(try_rate, 0.99))) - 0.5
  truth$q_skip <- exp(-exp(truth$activity))
  truth$reach <- truth$skill -
    practice * truth$sigma * busy +
    stats::rnorm(users, 0, form_sd * sqrt(mean(scale(truth$skill, , FALSE)^2)))
  weight <- exp(truth$popularity)
  user <- rep(
    seq_len(users),
    stats::rpois(users, exp(truth$activity) * sum(weight))
  )
  problem <- sample.int(problems, length(user), TRUE, weight)
  luck <- truth$sigma * stats::rlogis(length(user))
  won <- truth$reach[user] + luck > truth$difficulty[problem]
  won[won] <- !duplicated(user[won] * as.double(problems) + problem[won])
  list(truth = truth, cells = solves_of(user, problem, won))
}

solves_of <- function(user, problem, won) {
  data.frame(user = user[won], problem = problem[won], solved = won[won])
}

numbered <- function(prefix, count) {
  sprintf("%s%0*d", prefix, nchar(count), seq_len(count))
}
