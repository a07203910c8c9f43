# The speed of the default skill model, beside the post's model and Stan, and
# whether it converges on each real log. LOGS names those logs.

library(hmcfit)
source("inst/benchmarks/stan.R")
source("inst/benchmarks/judge-data.R")

timed <- function(name, ...) {
  time <- system.time(fit <- suppressWarnings(fit_skill(...)))
  found <- generics::glance(fit)
  cat(sprintf(
    "%-28s %7.2f CPU s, smallest ESS %4.0f, %6.1f a second, Rhat %.3f%s\n",
    name,
    cpu_seconds(time),
    found$min_ess,
    found$min_ess / cpu_seconds(time),
    found$max_rhat,
    if (found$converged) "" else ", not converged"
  ))
  invisible(fit)
}

set.seed(1)
example <- function(name) system.file("extdata", name, package = "hmcfit")
small <- list(
  "60 x 48" = read_solves(example("submissions.csv"), example("problems.csv")),
  "40 x 30" = simulate_judge(40, 30),
  "100 x 60" = simulate_judge(100, 60, attempts = "popularity")
)
for (name in names(small)) {
  timed(paste(name, "default"), small[[name]], seed = 1)
  timed(paste(name, "post"), small[[name]], attempts = "skip", seed = 1)
}

judge <- small[["100 x 60"]]
run <- stan_run(
  stan_build("popularity_tuned"),
  list(
    N = 100,
    Q = 60,
    D = (judge$label - mean(judge$label)) / judge$scale,
    cells = nrow(judge$cells),
    at = judge$cells$problem + 60 * (judge$cells$user - 1)
  ),
  c("num_warmup=400", "num_samples=600"),
  more = "init=0.3"
)
ess <- smallest_ess(run$draws[!grepl("__$", names(run$draws))])
cat(sprintf("100 x 60 in Stan: %.2f a second\n", ess / run$seconds))

for (name in strsplit(
  Sys.getenv("LOGS", "icpc aoj boj codeforces cf2019"),
  " "
)[[1]]) {
  judge <- if (name == "icpc") {
    read_solves(judge_file("icpc_ecfinal_runs.json"))
  } else {
    real_judge(name)
  }
  first <- summary(timed(paste(name, "default"), judge, seed = 1), "pf")$summary
  if (name %in% c("aoj", "cf2019")) {
    timed(
      paste(name, "post"),
      judge,
      attempts = "skip",
      seed = 1,
      iter = 1200,
      warmup = 200
    )
  }
  again <- suppressWarnings(fit_skill(
    judge,
    chains = 2,
    iter = 500,
    warmup = 200,
    seed = 2
  ))
  second <- summary(again, "pf")$summary
  z <- (first[, "mean"] - second[, "mean"]) /
    sqrt(first[, "se_mean"]^2 + second[, "se_mean"]^2)
  cat(sprintf(
    "  Two seeds' skills, in Monte Carlo errors: sd %.2f, largest %.1f\n",
    sd(z),
    max(abs(z))
  ))
}
