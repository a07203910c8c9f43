#' Simulate games with a fair and a loaded die
#'
#' The example of kento1109's post on label switching: 40 games, of which the
#' 21st to 25th and the last five use a die loaded towards 1 and 2. After
#' `set.seed(1)` it gives what the post's four calls of [rmultinom()] give.
#'
#' @param throws Whole number of throws a game.
#' @return An integer matrix with a row a game and a column a face. Its
#'   attribute `truth` is a factor of each game's die, and `theta` has the
#'   dice's probabilities.
#' @export
#' @examples
#' head(simulate_dice())
simulate_dice <- function(throws = 20) {
  theta <- rbind(fair = rep(1 / 6, 6), loaded = c(4, 4, 1, 1, 1, 1) / 12)
  die <- rep(c("fair", "loaded", "fair", "loaded"), c(20, 5, 10, 5))
  throws <- check_count(throws)
  games <- vapply(
    die,
    function(own) stats::rmultinom(1, throws, theta[own, ]),
    integer(6)
  )
  structure(unname(t(games)), truth = factor(die), theta = theta)
}
