# How well each option of the skill model predicts, on real logs. "Codeforces"
# is its 3,261 rated problems with 20 solvers or more. Only posterior means and
# medians are needed, so runs are short.

library(hmcfit)
set.seed(1)

read <- function(name) {
  read.csv(file.path(Sys.getenv("HMCFIT_DATA"), "judges", name))
}
log <- unique(read("codeforces_solves.csv")[c("user", "problem")])
problems <- read("codeforces_problems.csv")
problems$solvers <- tabulate(
  match(log$problem, problems$problem),
  nrow(problems)
)
problems <- problems[!is.na(problems$difficulty) & problems$solvers >= 20, ]
log <- log[log$problem %in% problems$problem, ]
codeforces <- skill_data(log, problems)

short_fit <- function(...) {
  suppressWarnings(fit_skill(
    ...,
    chains = 2,
    iter = 400,
    warmup = 150,
    seed = 1
  ))
}

cat("Root mean square error on a hidden fifth of the labels\n")
hidden <- sample(nrow(problems), nrow(problems) / 5)
partly <- skill_data(log, within(problems, difficulty[hidden] <- NA))
line <- lm(difficulty ~ base::log(solvers), problems[-hidden, ])
errors <- sapply(
  list(
    regression = predict(line, problems),
    band = difficulties(short_fit(partly))$difficulty,
    popularity = difficulties(short_fit(
      partly,
      attempts = "popularity"
    ))$difficulty
  ),
  function(guess) sqrt(mean((guess - problems$difficulty)[hidden]^2))
)
print(round(rbind(errors, percent_better = 100 * (1 - errors / errors[1])), 1))

cat("\nAUC for a hidden tenth of the solves, against other unsolved cells\n")
print(round(
  digits = 3,
  sapply(list(aoj = aoj_data(), codeforces = codeforces), function(judge) {
    solved <- matrix(
      0,
      length(judge$problems),
      length(judge$users),
      dimnames = judge[c("problems", "users")]
    )
    solved[cbind(judge$cells$problem, judge$cells$user)] <- 1
    hidden <- sample(which(solved == 1), sum(solved) / 10)
    at <- arrayInd(c(hidden, sample(which(solved == 0), 2e5)), dim(solved))
    solved[hidden] <- 0
    fit <- short_fit(skill_data(solved, judge$label), attempts = "popularity")
    cells <- data.frame(
      user = judge$users[at[, 2]],
      problem = judge$problems[at[, 1]]
    )
    auc <- function(score) {
      (mean(rank(score)[seq_along(hidden)]) - (length(hidden) + 1) / 2) / 2e5
    }
    c(
      totals = auc(rowSums(solved)[at[, 1]] * colSums(solved)[at[, 2]]),
      popularity = auc(predict(fit, cells, "solved"))
    )
  })
))

cat("\nSpearman correlation of each ranking with the users' division\n")
users <- read("codeforces_users.csv")
labels <- split(
  problems$difficulty[match(log$problem, problems$problem)],
  log$user
)
options <- list(
  default = list(),
  "band = Inf" = list(band = Inf),
  logit = list(link = "logit"),
  "skill_df = 6" = list(skill_df = 6),
  "label_sd = 0" = list(label_sd = 0),
  "untouched = failed" = list(untouched = "failed"),
  "sigma = problem" = list(sigma = "problem"),
  popularity = list(attempts = "popularity"),
  "popularity, label_sd = 0" = list(attempts = "popularity", label_sd = 0)
)
scores <- c(
  list(
    "number solved" = lengths(labels),
    "hardest label" = sapply(labels, max),
    "mean label" = sapply(labels, mean),
    "ten hardest labels" = sapply(labels, function(own) {
      mean(tail(sort(own), 10))
    })
  ),
  lapply(options, function(option) {
    with(
      ranking(do.call(short_fit, c(list(codeforces), option))),
      setNames(skill, user)
    )
  })
)
print(round(
  digits = 3,
  cbind(
    spearman = sapply(scores, function(score) {
      cor(
        score,
        users$division[match(names(score), users$user)],
        method = "spearman"
      )
    })
  )
))
