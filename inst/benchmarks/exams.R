# Exams beside ltm: agreement of the discriminations and skills, and CPU time.

library(hmcfit)
library(ltm)
set.seed(1)
cpu_seconds <- function(code) sum(system.time(code)[1:2])

simulate_exam <- function(people, items) {
  z <- outer(rnorm(people), rlnorm(items, 0.1, 0.35)) +
    rep(rnorm(items), each = people)
  1 * (z > rlogis(length(z)))
}
exams <- list(LSAT = as.matrix(LSAT), "300 x 30" = simulate_exam(300, 30))
print(signif(
  digits = 3,
  sapply(exams, function(answers) {
    seconds <- cpu_seconds(fit <- fit_skill(exam_data(answers), seed = 1))
    ltm_seconds <- cpu_seconds(
      peer <- ltm(answers ~ z1, control = list(GHk = 41))
    )
    slopes <- tail(coef(summary(peer)), ncol(answers))
    own <- summary(fit, "discrimination")$summary
    skills <- factor.scores(peer, answers, "EAP")$score.dat$z1
    c(
      seconds = seconds,
      ltm_seconds = ltm_seconds,
      largest_gap_in_se = max(abs(own[, "mean"] - slopes[, 1]) / slopes[, 2]),
      sd_over_se = median(own[, "sd"] / slopes[, 2]),
      skill_correlation = cor(summary(fit, "pf")$summary[, "mean"], skills)
    )
  })
))
