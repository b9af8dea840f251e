# Simulated tables of any shape, with the same signal in their first 17 columns.

shapes <- list(
  small = list(n = 1000, p = 30),
  medium = list(n = 20000, p = 30),
  large = list(n = 200000, p = 30),
  wide = list(n = 200, p = 2000),
  levels = list(n = 5000, p = 20, levels = 100)
)

# Gives the `frame`, its outcome `y`, and for the peers its matrix `x`, with a column for each
# level.
simulate_shape <- function(shape, outcome = "binary", n = shape$n) {
  x <- matrix(rnorm(n * shape$p), n, dimnames = list(NULL, paste0("x", seq_len(shape$p))))
  score <- x[, 1] - x[, 2] + x[, 3] * x[, 4] + sin(2 * x[, 5]) + rowSums(x[, 6:15]) / 4
  frame <- data.frame(x)
  for (name in if (!is.null(shape$levels)) c("ward", "code", "town")) {
    frame[[name]] <- factor(sample(shape$levels, n, TRUE), seq_len(shape$levels))
    score <- score + sin(as.integer(frame[[name]])) / 2
    x <- cbind(x, model.matrix(reformulate(name), frame)[, -1])
  }
  frame$y <- switch(
    outcome,
    binary = factor(rbinom(n, 1, plogis(1.5 * score))),
    classes = factor(max.col(cbind(score, x[, 16] - score, x[, 17]) - log(-log(runif(3 * n))))),
    numeric = score + rnorm(n),
    counts = rbinom(n, 1, plogis(score)) * rpois(n, exp(1 + x[, 6] / 3))
  )
  list(x = x, y = frame$y, frame = frame)
}

# The AUC, or for several classes and for numbers the mean squared error.
accuracy <- function(predicted, y) {
  predicted <- as.matrix(predicted)
  if (nlevels(y) == 2) {
    ranks <- rank(predicted[, ncol(predicted)])[y == 1]
    return((mean(ranks) - (length(ranks) + 1) / 2) / sum(y == 0))
  }
  mean((predicted - if (is.factor(y)) outer(y, levels(y), "==") else y)^2)
}
