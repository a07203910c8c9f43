folders <- c("R", "tests", "tools", "data-raw", "inst")
files <- list.files(folders, "\\.R$", recursive = TRUE, full.names = TRUE)
lints <- Filter(length, lapply(files, lintr::lint))
for (found in lints) {
  print(found)
}
quit(status = length(lints) > 0)
