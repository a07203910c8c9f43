# Real logs and simulated classes, for judges.R and for the tests.

judge_file <- function(name) {
  file.path(Sys.getenv("HMCFIT_DATA"), "judges", name)
}

real_judge <- function(name) {
  if (name == "aoj") {
    return(aoj_data())
  }
  log <- if (name == "codeforces") "_solves.csv" else "_submissions.csv.xz"
  read_solves(
    judge_file(paste0(name, log)),
    judge_file(paste0(name, "_problems.csv"))
  )
}

outside_measure <- function(name) {
  users <- read.csv(judge_file(paste0(name, "_users.csv")))
  setNames(users[[2]], users$user)
}

# The judge's `cells` on the problems `kept`, and the users who have any.
part_of <- function(judge, kept = TRUE, cells = TRUE, label = judge$label) {
  kept <- rep_len(kept, length(judge$problems))
  cells <- judge$cells[cells & kept[judge$cells$problem], ]
  skill_data(
    data.frame(
      user = judge$users[cells$user],
      problem = judge$problems[cells$problem],
      verdict = ifelse(cells$solved, "AC", "WA")
    ),
    setNames(label, judge$problems)[kept]
  )
}

solvers <- function(judge) {
  tabulate(judge$cells$problem[judge$cells$solved], length(judge$problems))
}

well_known <- function(judge, least) {
  part_of(judge, !is.na(judge$label) & solvers(judge) >= least)
}

simple_rules <- function(judge) {
  cells <- judge$cells[judge$cells$solved, ]
  labels <- split(judge$label[cells$problem], judge$users[cells$user])
  labels <- Filter(length, lapply(labels, sort))
  list(
    mean_label = vapply(labels, mean, 0),
    ninetieth = vapply(labels, quantile, 0, probs = 0.9),
    ten_hardest = vapply(labels, function(own) mean(tail(own, 10)), 0)
  )
}

# Problems sorted by label and dealt in turn into two judges. The share of users
# whose two skills differ by more than their 95% intervals allow, and the median
# width of those intervals.
split_halves <- function(judge, fit = fit_skill) {
  first <- rank(judge$label, ties.method = "first") %% 2 == 1
  halves <- lapply(list(first, !first), function(kept) {
    own <- fit(part_of(judge, kept))
    table <- summary(own, "pf")$summary * own$data$scale
    rownames(table) <- own$data$users
    table
  })
  both <- intersect(rownames(halves[[1]]), rownames(halves[[2]]))
  a <- halves[[1]][both, ]
  b <- halves[[2]][both, ]
  gap <- a[, "mean"] - b[, "mean"]
  z <- (gap - mean(gap)) / sqrt(a[, "sd"]^2 + b[, "sd"]^2)
  c(beyond = mean(abs(z) > 1.96), width = median(a[, "97.5%"] - a[, "2.5%"]))
}

# Habits, not the model: students work up a list and stop after a few failures
# in a row. A quarter are slow and skip a lot, and four weak ones each copy one
# of the hardest solutions.
simulate_class <- function(failures, students = 60, exercises = 80) {
  true <- sort(runif(exercises, 0, 10))
  label <- round(pmin(pmax(true + rnorm(exercises, 0, 0.7), 0), 10))
  skill <- rnorm(students, 5, 2)
  slow <- seq_len(students) %in% sample(students, students / 4)
  log <- lapply(seq_len(students), function(n) {
    tried <- order(label)[runif(exercises) < if (slow[n]) 0.45 else 0.9]
    won <- runif(length(tried)) < plogis((skill[n] - true[tried]) / 0.7)
    streak <- sequence(rle(won)$lengths) * !won
    done <- seq_len(min(
      which(streak >= sample(2:4, 1)),
      ceiling(length(tried) * if (slow[n]) runif(1, 0.5, 1) else 1)
    ))
    data.frame(
      user = rep(n, length(done)),
      problem = tried[done],
      won = won[done]
    )
  })
  copiers <- sample(order(skill)[seq_len(students / 3)], 4)
  copied <- data.frame(user = copiers, problem = exercises - 0:3, won = TRUE)
  log <- do.call(rbind, c(log, list(copied)))
  log <- log[log$won | failures, ]
  judge <- skill_data(
    data.frame(log[1:2], verdict = ifelse(log$won, "AC", "WA")),
    setNames(label, seq_len(exercises)),
    users = seq_len(students)
  )
  list(judge = judge, skill = skill, copiers = copiers)
}

judge_class <- function(class, fit = fit_skill) {
  table <- ranking(fit(class$judge), min_solved = 0)
  table <- table[order(as.integer(table$user)), ]
  true <- rank(-class$skill)
  c(
    spearman = cor(table$skill, class$skill, method = "spearman"),
    counting = cor(table$solved, class$skill, method = "spearman"),
    copiers = sum(table$rank[class$copiers] <= 10),
    covered = mean(true >= table$rank_lower95 & true <= table$rank_upper95)
  )
}

# Items by people, from a two-parameter logistic model.
simulate_exam <- function(people, items, hidden = 0) {
  skill <- rnorm(people)
  z <- outer(-rnorm(items), skill, `+`) * rlnorm(items, 0.2, 0.35)
  answers <- 1 * (runif(length(z)) < plogis(z))
  answers[runif(length(z)) < hidden] <- NA
  list(answers = answers, skill = skill)
}

# The root mean square error on a hidden fifth of the labels.
hidden_label_error <- function(judge, fit = fit_skill) {
  hidden <- sample(length(judge$label), length(judge$label) / 5)
  found <- difficulties(fit(part_of(
    judge,
    label = replace(judge$label, hidden, NA)
  )))
  found <- found$difficulty[match(judge$problems[hidden], found$problem)]
  sqrt(mean((found - judge$label[hidden])^2))
}

# The AUC for a hidden tenth of the solves, against other untouched cells.
hidden_solve_auc <- function(judge, fit = fit_skill) {
  cells <- judge$cells
  hidden <- seq_len(nrow(cells)) %in% sample(nrow(cells), nrow(cells) / 10)
  own <- fit(part_of(judge, cells = !hidden))
  others <- data.frame(
    user = sample(length(judge$users), 1e5, TRUE),
    problem = sample(length(judge$problems), 1e5, TRUE)
  )
  key <- function(cells) paste(cells$user, cells$problem)
  pairs <- rbind(cells[hidden, 1:2], others[!key(others) %in% key(cells), ])
  pairs <- data.frame(
    user = judge$users[pairs$user],
    problem = judge$problems[pairs$problem],
    solved = seq_len(nrow(pairs)) <= sum(hidden)
  )
  pairs <- pairs[pairs$user %in% own$data$users, ]
  ranks <- rank(predict(own, pairs, "solved"))[pairs$solved]
  (mean(ranks) - (length(ranks) + 1) / 2) / sum(!pairs$solved)
}

# Moves 30 labels by three tenths of the scale. Gives the share of them among
# the 30 furthest from their label, and how far the other problems'
# discrepancies follow their popularity among those of the same label.
planted_mislabels <- function(judge, fit = fit_skill) {
  label <- judge$label
  planted <- sample(which(solvers(judge) >= 20), 30)
  towards_middle <- sign(mean(range(label)) - label[planted] + 0.5)
  label[planted] <- label[planted] + 0.3 * judge$scale * towards_middle
  found <- difficulties(fit(part_of(judge, label = label)))
  gap <- found$difficulty - found$label
  is_planted <- found$problem %in% judge$problems[planted]
  popularity <- residuals(lm(log1p(solved) ~ factor(label), found))
  c(
    found = mean(is_planted[order(-abs(gap))[1:30]]),
    popularity = cor(gap[!is_planted], popularity[!is_planted])
  )
}

# A term of three months. Students try problems near their skill, which gains
# `growth` a month on average. `truth` is each one's gain from the first month
# to the last.
simulate_term <- function(growth = 0, users = 60, problems = 120) {
  label <- round(seq(100, 1100, length.out = problems), -1)
  difficulty <- rnorm(problems, label, 70)
  skill <- rnorm(users, 450, 170) + outer(growth * rexp(users), 0:2)
  log <- expand.grid(
    user = seq_len(users),
    problem = seq_len(problems),
    month = 1:3
  )
  gap <- skill[cbind(log$user, log$month)] - difficulty[log$problem]
  busy <- matrix(rlnorm(3 * users, -1.2, 0.4), users)[cbind(
    log$user,
    log$month
  )]
  log$verdict <- ifelse(gap > 80 * rlogis(nrow(log)), "AC", "WA")
  log <- log[runif(nrow(log)) < busy * plogis((gap + 100) / 100), ]
  log$date <- sprintf("2026-0%d-15", log$month)
  list(
    judge = skill_data(log[-3], setNames(label, seq_len(problems))),
    truth = setNames(skill[, 3] - skill[, 1], seq_len(users))
  )
}
