# How the default skill fit grows: AOJ, the whole Codeforces log, and two
# simulated judges with 50 solves a user, read from a file. Memory is the
# process's peak so far.

library(hmcfit)

peak_gb <- function() {
  line <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("[^0-9]", "", line)) / 1e6
}

measure <- function(judge, truth = NULL, ...) {
  time <- system.time(fit <- fit_skill(judge, seed = 1, ...))
  table <- summary(fit)$summary
  ranked <- system.time(users <- ranking(fit))
  plotted <- system.time(ggplot2::ggsave(
    tempfile(fileext = ".png"),
    plot(fit),
    width = 6,
    height = 7
  ))
  cpu <- sum(time[c("user.self", "sys.self")])
  c(
    users = length(judge$users),
    problems = length(judge$problems),
    solves = nrow(judge$cells),
    seconds = time[["elapsed"]],
    cpu_s = cpu,
    min_ess = min(table[, "n_eff"]),
    cpu_ms_per_ess = 1000 * cpu / min(table[, "n_eff"]),
    max_rhat = max(table[, "Rhat"]),
    rhat_ok = mean(table[, "Rhat"] <= 1.01),
    ranking_s = ranked[["elapsed"]],
    plot_s = plotted[["elapsed"]],
    peak_gb = peak_gb(),
    correlation = if (is.null(truth)) {
      NA
    } else {
      cor(users$skill, truth[users$user])
    }
  )
}

# The judges are drawn with no band, so that is the model that can recover them.
# One short chain is enough for a correlation.
recovery <- function(judge, truth) {
  solved <- nrow(judge$cells) / length(judge$users) / length(judge$problems)
  fit <- suppressWarnings(fit_skill(
    judge,
    band = Inf,
    try_rate = 2 * solved,
    chains = 1,
    iter = 400,
    seed = 1
  ))
  users <- ranking(fit)
  c(
    no_band_correlation = cor(users$skill, truth[users$user]),
    no_band_sigma = mean(extract(fit, "sigma")$sigma) * judge$scale
  )
}

# Both sizes keep 700 draws a chain, so that the larger stays under 8 GB.
simulated <- function(users) {
  set.seed(1)
  judge <- simulate_judge(users, users / 10, try_rate = 1055 / users)
  file <- tempfile(fileext = ".csv")
  data.table::fwrite(
    with(
      judge,
      list(user = users[cells$user], problem = problems[cells$problem])
    ),
    file
  )
  time <- system.time(
    read <- read_solves(file, setNames(judge$label, judge$problems))
  )
  cat(sprintf(
    "Read %.0f rows in %.1f s\n",
    nrow(read$cells),
    time[["elapsed"]]
  ))
  truth <- setNames(judge$truth$skill, judge$users)
  c(measure(read, truth, warmup = 200, iter = 900), recovery(read, truth))
}

report <- function(...) {
  print(noquote(formatC(cbind(...), digits = 4, format = "fg")), right = TRUE)
}

judges <- file.path(Sys.getenv("HMCFIT_DATA"), "judges")
report(
  aoj = measure(aoj_data()),
  codeforces = measure(read_solves(
    file.path(judges, "codeforces_solves.csv"),
    file.path(judges, "codeforces_problems.csv")
  ))
)
report(smaller = simulated(1e4), larger = simulated(1e5))
