#' Simulate a judge
#'
#' Draws a judge that looks like AOJ from the model in [fit_skill()] with no
#' band. Labels run from 100 to 1200, and time and memory follow the number of
#' tries. Use [set.seed()] to repeat it.
#'
#' @param users,problems Whole numbers, up to 10 million and 1 million.
#' @param skill_mean,skill_sd Numbers: the distribution of skills.
#' @param label_sd Number: the sd of a true difficulty about its label.
#' @param sigma Number: the gap in skill that is one sd of luck.
#' @param try_rate Number between 0 and 1: the mean share of problems that a
#'   user tries. At 0.5, `q_skip` is uniform, as in the model's default. At most
#'   200 million tries may be expected.
#' @return A judge, as from [skill_data()]. Its `truth` is a list of `skill`,
#'   `difficulty`, `q_skip` and `sigma`. Like the arguments, it is in label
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
  try_rate = 0.5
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
  tries <- stats::rbinom(users, problems, 1 - truth$q_skip)
  user <- rep(seq_len(users), tries)
  problem <- unlist(lapply(tries, function(count) {
    sample.int(problems, count, useHash = count < problems / 20)
  }))
  luck <- stats::rnorm(length(user), sd = truth$sigma)
  won <- truth$skill[user] + luck > truth$difficulty[problem]
  judge <- new_judge(list(
    users = numbered("user", users),
    problems = numbered("p", problems),
    label = label,
    cells = data.frame(
      user = user[won],
      problem = problem[won],
      solved = won[won]
    )
  ))
  judge$truth <- truth
  judge
}

numbered <- function(prefix, count) {
  sprintf("%s%0*d", prefix, nchar(count), seq_len(count))
}
