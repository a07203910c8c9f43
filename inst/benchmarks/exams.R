# Exams beside mirt: agreement of the items and skills, and CPU time.

library(hmcfit)
library(mirt)
set.seed(1)
cpu_seconds <- function(code) sum(system.time(code)[1:2])

simulate_exam <- function(people, items) {
  z <- outer(rnorm(people), rlnorm(items, 0.1, 0.35)) +
    rep(rnorm(items), each = people)
  `colnames<-`(1 * (z > rlogis(length(z))), paste0("item", seq_len(items)))
}
point_estimate <- function(answers, ...) mirt(answers, 1, verbose = FALSE, ...)

# mirt's LSAT6 is ltm's LSAT. The first fit loads mirt's code.
exams <- list(
  LSAT = as.matrix(expand.table(LSAT6)),
  "300 x 30" = simulate_exam(300, 30),
  "3,000 x 40" = simulate_exam(3000, 40)
)
invisible(replicate(3, point_estimate(exams[[2]])))
print(signif(
  digits = 3,
  sapply(exams, function(answers) {
    seconds <- cpu_seconds(fit <- fit_skill(exam_data(answers), seed = 1))
    peer <- point_estimate(answers, SE = TRUE)
    items <- head(coef(peer, printSE = TRUE), -1)
    items <- t(sapply(items, function(item) c(t(item[, c("a1", "d")]))))
    own <- summary(fit, c("discrimination", "intercept"))$summary
    skills <- fscores(peer, full.scores.SE = TRUE)
    own_skills <- summary(fit, "pf")$summary
    c(
      seconds = seconds,
      mirt_seconds = cpu_seconds(point_estimate(answers)),
      largest_gap_in_se = max(abs(own[, "mean"] - items[, 1:2]) / items[, 3:4]),
      sd_over_se = median(own[, "sd"] / items[, 3:4]),
      skill_correlation = cor(own_skills[, "mean"], skills[, 1]),
      skill_sd_over_se = median(own_skills[, "sd"] / skills[, 2])
    )
  })
))

large <- simulate_exam(1e5, 100)
cat(sprintf(
  "100,000 x 100: %.0f CPU seconds, mirt %.0f\n",
  cpu_seconds(fit <- fit_skill(exam_data(large), seed = 1)),
  cpu_seconds(point_estimate(large))
))
print(fit)
