# Prints the coefficients in src/math/simd.h and src/math/kernel-link.h, lowest
# power first, with each polynomial's largest relative error.

# Lawson's reweighting turns least squares into a minimax fit.
minimax <- function(x, y, degree) {
  basis <- outer(x, 0:degree, `^`) / y
  weights <- rep(1, length(x))
  for (step in 1:300) {
    coefficients <- qr.solve(basis * sqrt(weights), sqrt(weights), tol = 1e-15)
    error <- abs(drop(basis %*% coefficients) - 1)
    weights <- weights * error / mean(weights * error)
  }
  cat(sprintf("%.9gF", coefficients), sep = ", ")
  cat("\nerror:", format(max(error), digits = 2), "\n\n")
}

cat("2^x on [-1/2, 1/2]\n")
x <- seq(-0.5, 0.5, length.out = 2001)
minimax(x, 2^x, degree = 5)

cat("(2^x - 1) / x on the same\n")
x <- x[x != 0]
minimax(x, (2^x - 1) / x, degree = 4)

cat("Phi(-z) exp(z^2 / 2) / u, where u = 1 / (1 + z / 4)\n")
u <- seq(0.002, 1, length.out = 4001)
z <- 4 * (1 / u - 1)
minimax(u, exp(pnorm(-z, log.p = TRUE) + z^2 / 2) / u, degree = 7)
