shared_file <- function(..., root = "HMCFIT_DATA") {
  path <- file.path(Sys.getenv(root), ...)
  skip_if_not(nzchar(Sys.getenv(root)) && file.exists(path), paste("no", root))
  path
}

# For tests that run the same C many times over, or in other processes. CRAN has
# no time for them, and they would show a sanitizer or an emulator nothing new.
skip_long <- function() {
  skip_on_cran()
  skip_if(nzchar(Sys.getenv("HMCFIT_WATCHED")), "too long to watch")
}

# For tests of the packages in Enhances, which need newer tools than Debian's.
skip_unless_newest <- function() {
  skip_if_not(Sys.getenv("HMCFIT_TESTS") == "newest", "see `make test-newest`")
}

# Computes a fixture once.
once <- function(make) {
  value <- NULL
  function() {
    if (is.null(value)) {
      value <<- make()
    }
    value
  }
}

# For fits that are short on purpose.
unchecked <- function(code) {
  suppressWarnings(code, classes = "hmcfit_unconverged")
}

expect_refusal <- function(code, pattern) {
  error <- expect_error(code, class = "hmcfit_error")
  expect_match(gsub("\\s+", " ", conditionMessage(error)), pattern)
}

vector_paths <- function() {
  unique(vapply(
    c("baseline", "avx2", "avx512"),
    function(path) {
      withr::with_envvar(c(HMCFIT_SIMD = path), choose_vector_path())
    },
    ""
  ))
}

on_each_path <- function(code) {
  code <- substitute(code)
  for (path in vector_paths()) {
    withr::with_envvar(c(HMCFIT_SIMD = path), {
      choose_vector_path()
      eval(code, parent.frame())
    })
  }
}

# The largest of `count` standard normals passes this once in 10,000 runs.
z_limit <- function(count) {
  stats::qnorm(1 - 1e-4 / 2 / count)
}

# The mean and its Monte Carlo error, for each variable of an array of draws.
mean_and_error <- function(draws, chains = ncol(draws)) {
  if (length(dim(draws)) < 3) {
    draws <- as.matrix(draws)
    dim(draws) <- c(nrow(draws) / chains, chains, ncol(draws))
  }
  found <- summarise_array(draws + 0)$overall
  list(mean = found[, "mean"], error = found[, "mcse"])
}

expect_means <- function(draws, truth, truth_error = 0, chains = ncol(draws)) {
  found <- mean_and_error(draws, chains)
  z <- (found$mean - truth) / sqrt(found$error^2 + truth_error^2)
  expect_lt(max(abs(z)), z_limit(length(z)))
}

# Compares means, and the shares of draws in the tails.
expect_same_posterior <- function(a, b) {
  centre <- apply(b, 3, stats::median)
  beyond <- function(x) abs(sweep(x, 3, centre))
  cut <- apply(beyond(b), 3, stats::quantile, 0.8)
  moves <- cut > 0
  for (statistic in list(identity, function(x) sweep(beyond(x), 3, cut, `>`))) {
    other <- mean_and_error(statistic(b)[, , moves, drop = FALSE])
    expect_means(statistic(a)[, , moves, drop = FALSE], other$mean, other$error)
  }
}

numeric_gradient <- function(f, x, step = 1e-5) {
  vapply(
    seq_along(x),
    function(i) {
      nudge <- replace(0 * x, i, step)
      (f(x + nudge) - f(x - nudge)) / (2 * step)
    },
    0
  )
}

relative_gap <- function(x, truth) {
  sqrt(sum((x - truth)^2) / sum(truth^2))
}

one_draw <- function(draws, draw) {
  lapply(draws, function(x) {
    value <- matrix(x, nrow(x))[draw, ]
    if (length(dim(x)) > 2) array(value, dim(x)[-1]) else value
  })
}

draw_as_list <- function(fit, draw) {
  one_draw(extract(fit, names(fit$dims)), draw)
}

expect_draws_a_plot <- function(plot) {
  expect_s3_class(plot, "ggplot")
  withr::with_pdf(NULL, expect_silent(print(plot)))
}

# The functions in one of the benchmarks' files.
benchmark_code <- function(name) {
  code <- new.env(parent = asNamespace("hmcfit"))
  sys.source(system.file("benchmarks", name, package = "hmcfit"), code)
  code
}
