# Vignettes read data that the package does not ship, so they are knitted here.
sources <- basename(commandArgs(TRUE))
setwd("vignettes")
for (source in sources) {
  name <- sub("\\.Rmd\\.orig$", "", source)
  unlink(Sys.glob(sprintf("figures/%s-*.png", name)))
  knitr::opts_chunk$set(
    collapse = TRUE,
    comment = "#>",
    error = FALSE,
    dpi = 90,
    fig.path = sprintf("figures/%s-", name),
    fig.width = 6.5,
    fig.height = 4,
    fig.cap = ""
  )
  knitr::knit(source, paste0(name, ".Rmd"), quiet = TRUE, envir = new.env())
}

# The README shows this one.
file.copy("figures/aoj-default-1.png", "../man/figures/ranking.png", TRUE)
