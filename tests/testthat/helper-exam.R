plain_exam_chances <- function(p) {
  items <- length(p$intercept)
  guess <- rep(p$guess %||% numeric(items), each = length(p$pf))
  z <- outer(p$pf, rep_len(p$discrimination, items)) +
    rep(p$intercept, each = length(p$pf))
  guess + (1 - guess) * plogis(z)
}

draw_answers <- function(p) {
  chances <- plain_exam_chances(p)
  1 * (runif(length(chances)) < chances)
}

# A calibration case. It goes round fit_skill(), which would choose the anchor
# from the data.
exam_case <- function(discrimination = "item", guessing = FALSE) {
  function() {
    p <- list(
      pf = rnorm(30),
      mu_intercept = rnorm(1, 0, 2),
      s_intercept = rlnorm(1, 0.5, 0.4)
    )
    p$intercept <- rnorm(5, p$mu_intercept, p$s_intercept)
    p$guess <- if (guessing) plogis(rnorm(5, -1.6, 0.6))
    repeat {
      p$discrimination <- rnorm(1, 1)
      if (discrimination == "item") {
        p$mu_discrimination <- p$discrimination
        p$s_discrimination <- rlnorm(1, 0, 0.25)
        p$discrimination <- rnorm(5, p$mu_discrimination, p$s_discrimination)
      }
      if (runif(1) < plogis(40 * p$discrimination[1])) break
    }
    data <- exam_data(replace(draw_answers(p), 1:3, NA))
    options <- list(
      discrimination = discrimination,
      guessing = guessing,
      anchor = 1L
    )
    list(
      fit = function(...) {
        run_fit(
          new_fit(c("exam_fit", "skill_fit"), data, options),
          sampler_settings(list(...), 200L)
        )
      },
      usable = TRUE,
      truth = p,
      # A weak anchor leaves the scale's direction open, so sizes are compared.
      measure = function(p) vapply(p, function(x) abs(x[length(x)]), 0)
    )
  }
}
