# Writes the simulated course log in inst/extdata.

set.seed(2027)
students <- 60
count <- 48
opening <- as.Date("2026-04-06")

label <- sample(seq(100, 800, by = 100), count, replace = TRUE)
problems <- data.frame(
  problem = sprintf("ex%02d", seq_len(count)),
  difficulty = replace(label, sample(count, 4), NA),
  released = opening + 7 * ((seq_len(count) - 1) %/% 4)
)
difficulty <- rnorm(count, label, 65)
skill <- rnorm(students, 470, 170)
keenness <- rbeta(students, 4, 2)
leaves <- opening +
  ifelse(runif(students) < 0.2, sample(25:60, students, TRUE), 90)

cells <- expand.grid(problem = seq_len(count), student = seq_len(students))
cells$day <- problems$released[cells$problem] + sample(0:5, nrow(cells), TRUE)
cells <- cells[
  runif(nrow(cells)) < keenness[cells$student] &
    cells$day <= leaves[cells$student],
]
won <- skill[cells$student] + rnorm(nrow(cells), sd = 70) >
  difficulty[cells$problem]

tries <- 1 + rpois(nrow(cells), 0.6)
row <- rep(seq_len(nrow(cells)), tries)
verdict <- sample(c("WA", "TLE", "RE", "CE"), length(row), TRUE, c(6, 2, 1, 1))
verdict[cumsum(tries)] <- ifelse(won, "AC", "WA")
start <- as.POSIXct(paste(cells$day, "09:00"), "UTC") +
  sample(36000, nrow(cells), TRUE)
log <- data.frame(
  user = sprintf("s%02d", cells$student[row]),
  problem = problems$problem[cells$problem[row]],
  verdict,
  time = format(start[row] + 600 * sequence(tries), "%Y-%m-%d %H:%M")
)

save <- function(table, name) {
  write.csv(
    table,
    file.path("inst/extdata", name),
    quote = FALSE,
    row.names = FALSE,
    na = ""
  )
}
save(log[order(log$time), ], "submissions.csv")
save(problems, "problems.csv")
