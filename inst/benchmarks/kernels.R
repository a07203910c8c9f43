# Each kernel's share of one core's arithmetic peak, on each vector path.

configured <- function(name) {
  system2("R", c("CMD", "config", name), stdout = TRUE)
}

compile <- function(...) {
  command <- c(configured("CC"), configured("CFLAGS"), "-Isrc", ...)
  stopifnot(system(paste(command, collapse = " ")) == 0)
}

# Only the loop that finds the peak is built for this very processor.
files <- tempfile(fileext = c(".o", ""))
compile("-march=native -c inst/benchmarks/kernels.c -o", files[1])
compile(
  files[1],
  "src/*/kernels-*.c src/runtime/dispatch.c src/math/matrix.c",
  "src/math/interpolate.c -lm -o",
  files[2]
)
rates <- read.table(text = system2(files[2], stdout = TRUE), header = TRUE)
rates[1:2] <- lapply(rates[1:2], function(names) factor(names, unique(names)))
cat(sprintf("Peak: %.0f double GFLOP/s. Percent of it:\n", min(rates$peak)))
print(round(xtabs(100 * rate / peak ~ kernel + path, rates)))
