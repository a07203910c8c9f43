# How the default skill fit grows, on simulated judges with 50 solves a user
# that are read from a file. Memory is the process's peak so far. USERS lists
# the sizes, and the larger takes many minutes.

library(hmcfit)

peak_gb <- function() {
  line <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("[^0-9]", "", line)) / 1e6
}

measure <- function(users) {
  set.seed(1)
  judge <- simulate_judge(
    users,
    users / 10,
    try_rate = 1055 / users,
    attempts = "popularity"
  )
  file <- tempfile(fileext = ".csv")
  data.table::fwrite(
    with(
      judge,
      list(user = users[cells$user], problem = problems[cells$problem])
    ),
    file
  )
  read <- system.time(
    data <- read_solves(file, setNames(judge$label, judge$problems))
  )
  time <- system.time(fit <- fit_skill(data, seed = 1))
  ranked <- system.time(table <- ranking(fit))
  found <- generics::glance(fit)
  c(
    solves = nrow(data$cells),
    read_s = read[["elapsed"]],
    cpu_s = sum(time[c("user.self", "sys.self")]),
    ranking_s = ranked[["elapsed"]],
    unlist(found[c("draws", "min_ess", "max_rhat", "converged")]),
    correlation = cor(
      table$skill,
      judge$truth$skill[match(table$user, judge$users)]
    ),
    peak_gb = peak_gb()
  )
}

for (users in scan(text = Sys.getenv("USERS", "1e4 1e5"), quiet = TRUE)) {
  print(signif(measure(users), 4))
}
