quick_default <- function(judge, ...) {
  quick_skill_fit(judge, ..., attempts = "popularity")
}

test_that("density, gradient, log_lik() and predict() match plain R", {
  withr::local_seed(1)
  cases <- list(
    list(recorded = 0),
    list(recorded = 0.5),
    list(recorded = 1, untouched = "skipped"),
    list(recorded = 0, sigma = "problem", link = "probit"),
    list(recorded = 0.5, sigma = "problem", label_sd = 0, skill_df = 4)
  )
  for (case in cases) {
    # The first is summed as a grid, and the second by rows on the mesh.
    for (size in list(c(19, 23), c(3, if (is.null(case$sigma)) 600 else 150))) {
      judge <- option_judge(size[1], size[2], list(), case$recorded, 0.15, 0.1)
      fit <- do.call(quick_default, c(list(judge), case[-1]))
      expect_plain_density(fit, plain_popularity_density(fit))
      plain <- plain_popularity_cells(draw_as_list(fit, 5), fit)
      expect_lt(max(abs(log_lik.hmcfit(fit)[5, ] - colSums(plain))), 0.01)
      solved <- vapply(
        seq_len(draw_count(fit)),
        function(t) {
          chances <- plain_record_chances(draw_as_list(fit, t), fit$options)
          (-expm1(-chances$rate) * chances$solve)[, 2]
        },
        numeric(size[2])
      )
      cells <- data.frame(user = judge$users[2], problem = judge$problems)
      expect_equal(
        predict(fit, cells, "solved"),
        rowMeans(solved),
        tolerance = 1e-4
      )
    }
  }
})

test_that("the density holds where levels are too far apart for odds", {
  withr::local_seed(1)
  for (size in list(c(19, 23), c(3, 600))) {
    fit <- quick_default(option_judge(size[1], size[2], list(), 0.5, 0.15, 0.1))
    plain <- plain_popularity_density(fit)
    usual <- draw_as_list(fit, 5)
    far <- usual
    far$accuracy[2] <- usual$accuracy[2] - 70 * usual$sigma
    for (values in list(far, replace(usual, "sigma", usual$sigma / 20))) {
      points <- lapply(list(values, usual), unconstrain_pars, object = fit)
      gain <- plain(points[[1]]) - plain(points[[2]])
      some <- c(1:6, length(points[[1]]) - 0:13)
      slope <- numeric_gradient(
        function(x) plain(replace(points[[1]], some, x)),
        points[[1]][some]
      )
      on_each_path({
        found <- log_prob(fit, points[[1]]) - log_prob(fit, points[[2]])
        expect_lt(abs(found - gain), 0.01 + 1e-6 * abs(gain))
        found <- grad_log_prob(fit, points[[1]])[some]
        expect_lt(relative_gap(found, slope), 1e-4)
      })
    }
  }
})

test_that("predicted successes add up to those in the log", {
  withr::local_seed(1)
  judge <- judge_checks()$simulate_term(0, 40, 60)$judge
  judge$cells <- subset(judge$cells, solved | runif(length(solved)) < 0.3)
  cells <- with(
    judge,
    data.frame(user = users[cells$user], problem = problems[cells$problem])
  )
  chance <- predict(brief_fit(judge), cells)
  expect_lt(
    abs(sum(chance - judge$cells$solved)),
    z_limit(1) * sqrt(sum(chance * (1 - chance)))
  )
})

test_that("interests are found only where they exist, and enter the density", {
  judge <- withr::with_seed(
    1,
    simulate_judge(160, 300, attempts = "popularity")
  )
  expect_identical(nrow(find_interests(judge)$users), 1L)
  fit <- quick_default(era_judge())
  interest <- crossprod(fit$options$mix$problems, fit$options$mix$users)
  same <- (row(interest) - col(interest)) %% 2 == 0
  expect_gt(mean(interest[same]), 3 * mean(interest[!same]))
  plain <- plain_popularity_density(fit)
  point <- posterior_upars(fit, 10)[[1]]
  some <- round(seq(1, length(point), length.out = 40))
  slope <- numeric_gradient(
    function(x) plain(replace(point, some, x)),
    point[some]
  )
  on_each_path({
    cells <- colSums(plain_popularity_cells(draw_as_list(fit, 5), fit))
    expect_lt(max(abs(log_lik.hmcfit(fit)[5, ] - cells)), 0.01)
    expect_lt(relative_gap(grad_log_prob(fit, point)[some], slope), 1e-3)
  })
})

test_that("blocks and plain NUTS agree", {
  skip_long()
  withr::local_seed(1)
  for (recorded in c(0, 0.5)) {
    judge <- option_judge(40, 30, list(), recorded, unrated = 0.15)
    fits <- lapply(c("auto", "nuts"), function(algorithm) {
      control <- list(adapt_delta = 0.9)
      fit <- unchecked(
        fit_skill(judge, algorithm = algorithm, iter = 2400, control = control)
      )
      fit$draws[, , is.finite(fit$draws[1, 1, ])]
    })
    expect_same_posterior(fits[[1]], fits[[2]])
  }
})

test_that("options choose the model", {
  chosen <- function(...) {
    options <- unchecked(fit_skill(small_judge(), ..., iter = 10))$options
    unlist(options[c("attempts", "link")], use.names = FALSE)
  }
  for (option in list(list(), list(skill_df = 5), list(label_sd = 30))) {
    expect_identical(do.call(chosen, option), c("popularity", "logit"))
  }
  expect_identical(chosen(link = "probit"), c("popularity", "probit"))
  for (option in list(
    list(band = 200),
    list(edges = "exact"),
    list(try_rate = 0.3)
  )) {
    expect_identical(do.call(chosen, option), c("skip", "probit"))
  }
  expect_refusal(chosen(attempts = "popularity", edges = "floating"), "no band")
})

test_that("classes are ranked honestly, and copying does not pay", {
  skip_long()
  withr::local_seed(1)
  checks <- judge_checks()
  for (failures in c(FALSE, TRUE)) {
    found <- rowMeans(replicate(
      6,
      checks$judge_class(checks$simulate_class(failures), brief_fit)
    ))
    expect_gt(found[["spearman"]], found[["counting"]])
    expect_identical(found[["copiers"]], 0)
    expect_gte(found[["covered"]], 0.8)
  }
})

test_that("a table's zeros are wrong answers only if nobody skips", {
  withr::local_seed(1)
  for (hidden in c(0, 0.8)) {
    exam <- judge_checks()$simulate_exam(200, 60, hidden)
    fit <- brief_fit(skill_data(exam$answers))
    expect_output(print(fit), "Zeros are read as failed")
    table <- ranking(fit, min_solved = 0)
    skill <- table$skill[order(as.integer(table$user))]
    marks <- colMeans(exam$answers, na.rm = TRUE)
    expect_gt(cor(skill, exam$skill), cor(marks, exam$skill) - 0.01)
  }
  judge <- simulate_judge(100, 60)
  solves <- matrix(0, 60, 100)
  solves[cbind(judge$cells$problem, judge$cells$user)] <- 1
  expect_output(
    print(brief_fit(skill_data(solves, judge$label))),
    "Zeros are read as not tried"
  )
})

test_that("a problem with no record keeps its prior", {
  skip_long()
  judge <- small_judge()
  judge$cells <- judge$cells[judge$cells$problem > 2, ]
  judge$label[2] <- NA
  fit <- unchecked(fit_skill(judge, seed = 1))
  prior <- difficulty_prior(fit)
  z <- sweep(draws_of(fit, "d_true", 1:2) - prior$origin, 2, prior$mean[1:2])
  z <- sweep(z, 2, prior$sd[1:2], `/`)
  expect_means(cbind(z, z^2), c(0, 0, 1, 1), chains = 4)
})

test_that("the discrepancy is in planted mislabels, not in popularity", {
  withr::local_seed(1)
  judge <- simulate_judge(600, 80, label_sd = 30, attempts = "popularity")
  planted <- c(20, 30, 40, 50)
  judge$label[planted] <- judge$label[planted] + c(400, 400, -300, -300)
  table <- difficulties(brief_fit(judge))
  expect_setequal(order(-abs(table$difficulty - table$label))[1:4], planted)
})

test_that("with no labels, the scale's wandering is left out of intervals", {
  judge <- era_judge()
  fit <- brief_fit(new_judge(replace(judge, "label", list(NA * judge$label))))
  table <- ranking(fit, min_solved = 0)
  at <- match(table$user, judge$users)
  expect_gt(cor(table$skill, judge$truth$skill[at]), 0.7)
  skill <- draws_of(fit, "pf")
  standard <- (skill - rowMeans(skill)) / apply(skill, 1, sd)
  width <- apply(standard, 2, function(x) diff(quantile(x, c(0.025, 0.975))))
  ratio <- ((table$upper95 - table$lower95) / width[at])[table$solved > 5]
  expect_lt(sd(ratio) / mean(ratio), 1e-8)
})

test_that("with no labels, a scale that measures eras is owned up to", {
  judge <- era_judge()
  fit <- brief_fit(new_judge(replace(judge, "label", list(NA * judge$label))))
  expect_null(cautions(fit))
  at <- select_pars(fit, "d_true")[[1]]$columns
  fit$summaries$overall[at, "mean"] <- seq_along(at) %% 2
  expect_match(cautions(fit), "cannot be ranked without labels")
})

test_that("users with identical records share a rank", {
  log <- with(
    small_judge()$cells,
    data.frame(user = paste0("u", user), problem)
  )
  twin <- transform(log[log$user == "u7", ], user = "twin")
  table <- ranking(brief_fit(skill_data(rbind(log, twin))), min_solved = 0)
  pair <- table[table$user %in% c("u7", "twin"), 1:9]
  expect_equal(pair[1, -2], pair[2, -2], ignore_attr = TRUE)
  expect_identical(sum(table$rank == pair$rank[1]), 2L)
})

test_that("everything works on the default", {
  fit <- brief_fit(era_judge())
  for (type in names(figures(fit))) {
    expect_draws_a_plot(plot(fit, type))
  }
  expect_identical(nrow(recommend(fit, "user001", "easy")), 5L)
  totals <- colSums(simulate(fit, 40, seed = 1))
  expect_lt(abs(mean(totals) / nrow(fit$data$cells) - 1), 0.05)
  expect_identical(dim(extract(fit, "q_skip")$q_skip), c(300L, 160L))
  known <- ranking(fit)[c(5, 50, 100), ]
  log <- with(
    fit$data,
    data.frame(user = users[cells$user], problem = problems[cells$problem])
  )
  scored <- score_users(
    fit,
    transform(log[log$user %in% known$user, ], user = paste0(user, "b"))
  )
  expect_true(all(scored$skill > known$lower50 & scored$skill < known$upper50))
  approximate <- suppressMessages(update(fit, algorithm = "advi", warmup = 0))
  expect_gt(
    cor(stored_summary(approximate, "pf")[, 1], stored_summary(fit, "pf")[, 1]),
    0.98
  )
})

test_that("real logs' halves agree, and an era does not pass for skill", {
  skip_long()
  shared_file("judges")
  checks <- judge_checks()
  for (name in c("aoj", "boj")) {
    found <- checks$split_halves(checks$real_judge(name), brief_fit)
    expect_lte(found[["beyond"]], 0.08)
  }
  judge <- checks$well_known(checks$real_judge("cf2019"), 10)
  table <- ranking(brief_fit(judge))
  rating <- checks$outside_measure("cf2019")
  rules <- vapply(
    checks$simple_rules(judge),
    function(rule) cor(rule, rating[names(rule)], method = "spearman"),
    0
  )
  expect_gt(
    cor(table$skill, rating[table$user], method = "spearman"),
    max(rules) - 0.02
  )
})

test_that("a fit of the replaced model opens, and asks for update()", {
  saved <- readRDS(test_path("saved", "popularity-0.1.0.rds"))
  fit <- saved$fit
  expect_equal(extract(fit), saved$draws)
  expect_equal(ranking(fit), saved$ranking)
  expect_equal(difficulties(fit), saved$difficulties)
  expect_equal(recommend(fit, "user03")[1:4], saved$recommended)
  expect_output(print(fit), "Skill model")
  for (type in names(figures(fit))) {
    expect_draws_a_plot(plot(fit, type))
  }
  expect_refusal(log_lik.hmcfit(fit), "update")
  expect_refusal(simulate(fit), "update")
  expect_refusal(score_users(fit, fit$data), "update")
  expect_true(has_popularity(unchecked(update(fit))))
})

test_that("users with many rare unrated problems get NUTS's posterior", {
  skip_long()
  withr::local_seed(1)
  # Enough users and problems for both meshes.
  judge <- simulate_judge(130, 130, attempts = "popularity")
  rare <- data.frame(user = rep(1:4, each = 8), problem = 130L + c(1:16, 9:24))
  judge <- new_judge(list(
    users = judge$users,
    problems = c(judge$problems, numbered("rare", 24)),
    label = c(judge$label, rep(NA, 24)),
    cells = rbind(judge$cells, cbind(rare, solved = TRUE))
  ))
  pars <- c(
    sprintf("%s[%d]", rep(c("reach", "activity"), each = 4), 1:4),
    sprintf("%s[%d]", rep(c("d_true", "popularity"), each = 24), 131:154)
  )
  run <- function(...) {
    unchecked(fit_skill(judge, ..., iter = 1300, warmup = 300))
  }
  auto <- run()
  # From its own start, NUTS may stick where all the rare solves are strays,
  # some 100 below in log density.
  starts <- lapply(1000 * 1:4, draw_as_list, fit = auto)
  nuts <- run(algorithm = "nuts", init = starts)
  expect_same_posterior(as.array(auto, pars), as.array(nuts, pars))
})
