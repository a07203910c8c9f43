# Exams beside mirt: agreement of the estimates, and CPU time.

library(hmcfit)
set.seed(1)
cpu_seconds <- function(code) sum(system.time(code)[1:2])

simulate_exam <- function(people, items) {
  z <- outer(rnorm(people), rlnorm(items, 0.1, 0.35)) +
    rep(rnorm(items), each = people)
  `colnames<-`(1 * (z > rlogis(length(z))), seq_len(items))
}
exams <- list(
  LSAT = as.matrix(mirt::expand.table(mirt::LSAT6)),
  "300 x 30" = simulate_exam(300, 30),
  "3,000 x 50" = simulate_exam(3000, 50)
)
invisible(mirt::mirt(exams[[1]], 1, verbose = FALSE))
print(signif(
  digits = 3,
  sapply(exams, function(answers) {
    seconds <- cpu_seconds(fit <- fit_skill(exam_data(answers), seed = 1))
    mirt_seconds <- cpu_seconds(mirt::mirt(answers, 1, verbose = FALSE))
    peer <- mirt::mirt(answers, 1, verbose = FALSE, SE = TRUE)
    slopes <- sapply(
      head(mirt::coef(peer, printSE = TRUE), -1),
      function(item) item[, "a1"]
    )
    own <- summary(fit, "discrimination")$summary
    c(
      seconds = seconds,
      mirt_seconds = mirt_seconds,
      largest_gap_in_se = max(abs(own[, "mean"] - slopes[1, ]) / slopes[2, ]),
      sd_over_se = median(own[, "sd"] / slopes[2, ]),
      skill_correlation = cor(
        summary(fit, "pf")$summary[, "mean"],
        c(mirt::fscores(peer))
      )
    )
  })
))
