# Figures are drawn from saved fits, so they do not depend on the processor.
test_that("every figure looks as it did", {
  skip_without("vdiffr")
  # Snapshots belong to one ggplot2, since each release moves things a little.
  release <- paste0("ggplot2-", packageVersion("ggplot2")[, 1:2])
  saved <- readRDS(test_path("saved", "format-1.rds"))
  fits <- saved$fits
  newer <- readRDS(test_path("saved", "format-2.rds"))$fits
  of <- function(name, x, types) {
    setNames(lapply(types, plot, x = x), paste(name, types))
  }
  choices <- data.frame(k = 1:3, elpd_diff = c(-9, 0, -1), se_diff = c(3, 0, 1))
  figures <- c(
    of("judge", saved$judge, c("difficulty", "solved", "users")),
    of("skill", fits$skill, c(names(figures(fits$skill)), "trace", "density")),
    of("sparse", fits$sparse, names(figures(fits$sparse))),
    of("multinomial", fits$multinomial, names(figures(fits$multinomial))),
    of("poisson", fits$poisson, "components"),
    of("exam", newer$exam, c("items", "information")),
    of("periods", newer$periods, "trajectory"),
    of("categorical", newer$categorical, "components"),
    of("gaussian", newer$gaussian, "components"),
    list(
      truth = plot(fits$multinomial, "membership", truth = attr(dice, "truth")),
      prior = plot_shrinkage_prior(),
      k = plot.k_comparison(choices)
    )
  )
  for (name in names(figures)) {
    path <- withr::local_tempfile(fileext = ".svg")
    vdiffr::write_svg(figures[[name]], path, name)
    expect_snapshot_file(
      path,
      paste0(gsub(" ", "-", name), ".svg"),
      compare = compare_file_text,
      variant = release
    )
  }
})
