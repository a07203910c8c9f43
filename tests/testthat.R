library(testthat)
library(hmcfit)

test_check("hmcfit")
