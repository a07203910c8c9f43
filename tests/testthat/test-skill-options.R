test_that("density, gradient and log_lik() match plain R for each option", {
  withr::local_seed(1)
  for (options in c(model_options, list(list(try_rate = 0.1)))) {
    for (size in list(c(19, 23), c(5, 330))) {
      if (size[2] > 100 && !is.null(options$sigma)) {
        next
      }
      judge <- option_judge(
        size[1],
        size[2],
        options,
        recorded = 0.5,
        unrated = 0.15,
        closed = 0.1
      )
      fit <- do.call(quick_skill_fit, c(list(judge), options))
      expect_plain_density(fit)
      plain <- plain_cells(
        draw_as_list(fit, 5),
        cell_kinds(judge, fit$options),
        fit$options
      )
      expect_lt(max(abs(log_lik.hmcfit(fit)[5, ] - colSums(plain))), 0.01)
    }
  }
})

test_that("try_rate is refused where there is no q_skip", {
  expect_refusal(
    fit_skill(small_judge(), untouched = "failed", try_rate = 0.1),
    "Leave out `try_rate`"
  )
})

test_that("a judge with no labels has the stated prior", {
  judge <- withr::with_seed(1, option_judge(20, 12, recorded = 1))
  judge <- new_judge(replace(judge, "label", list(rep(7, 12))))
  expect_identical(c(judge$scale, unique(judge$label)), c(1000, NA))
  expect_plain_density(quick_skill_fit(judge))
})

# NUTS cannot enter the funnel of problems' own sigmas: calibration checks
# those.
test_that("blocks and plain NUTS agree under every other option", {
  skip_long()
  withr::local_seed(1)
  for (options in Filter(function(own) is.null(own$sigma), model_options)) {
    recorded <- if (is.null(options$untouched)) 0 else 1
    judge <- option_judge(
      60,
      40,
      options,
      recorded,
      unrated = 0.15,
      closed = 0.1
    )
    fits <- lapply(c("auto", "nuts"), function(algorithm) {
      arguments <- list(
        judge,
        algorithm = algorithm,
        iter = 3000,
        control = list(adapt_delta = 0.9)
      )
      unchecked(do.call(fit_skill, c(arguments, options)))
    })
    expect_same_posterior(as.array(fits[[1]]), as.array(fits[[2]]))
  }
})

test_that("95% intervals cover the truth under every option", {
  skip_long()
  withr::local_seed(1)
  cases <- c(
    lapply(model_options, function(options) {
      list(
        options = options,
        recorded = 1 * identical(options$untouched, "skipped")
      )
    }),
    list(
      list(closed = 0.3),
      list(unrated = 0.3),
      list(options = list(skill_df = 6))
    )
  )
  for (case in cases) {
    # Errors within one judge are correlated, so the error comes from several.
    covered <- replicate(8, {
      judge <- do.call(option_judge, c(list(60, 40), case))
      fit <- unchecked(do.call(
        fit_skill,
        c(list(judge, band = Inf, chains = 2, iter = 500), case$options)
      ))
      moves <- difficulty_prior(fit)$sd > 0
      bounds <- 1000 *
        rbind(stored_summary(fit, "pf"), stored_summary(fit, "d_true")[moves, ])
      truth <- c(judge$truth$skill, judge$truth$difficulty[moves])
      mean(truth > bounds[, "2.5%"] & truth < bounds[, "97.5%"])
    })
    error <- max(sd(covered), sqrt(0.95 * 0.05 / 100)) / sqrt(8)
    expect_lt(abs(mean(covered) - 0.95), z_limit(length(cases)) * error)
  }
})

test_that("dates remove the penalty on a strong user who left early", {
  withr::local_seed(1)
  judge <- option_judge(80, 120)
  # The hard problems come out late, and one user solved nearly all there were.
  released <- ifelse(judge$label > 600, 200, 1)
  log <- data.frame(
    user = judge$users[judge$cells$user],
    problem = judge$problems[judge$cells$problem],
    time = 300
  )
  log <- rbind(
    log,
    data.frame(
      user = "early",
      problem = judge$problems[released == 1],
      time = 100
    )
  )
  problems <- data.frame(
    problem = judge$problems,
    difficulty = judge$label,
    released
  )
  early <- function(problems) {
    users <- ranking(unchecked(fit_post(skill_data(log, problems), seed = 1)))
    users[users$user == "early", ]
  }
  without <- early(problems[1:2])
  with <- early(problems)
  expect_lt(without$upper95, 900)
  expect_gt(with$lower95, without$upper95)
})

test_that("options that contradict each other are refused", {
  judge <- small_judge()
  expect_refusal(
    fit_skill(judge, attempts = "popularity", band = 100),
    "no band"
  )
  expect_refusal(
    fit_skill(judge, attempts = "popularity", untouched = "failed"),
    "Compulsory"
  )
  expect_refusal(fit_skill(judge, untouched = "skipped"), "no failure recorded")
})
