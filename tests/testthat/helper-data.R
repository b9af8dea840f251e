# Simulated cohorts. tools/make-oracles.R reads this file too, so a change here outdates fixtures/.

simulated <- function(n, p = 6, seed = 1, signal = 1, intercept = -0.5) {
  withr::local_seed(seed)
  data <- as.data.frame(matrix(rnorm(n * p), n, dimnames = list(NULL, paste0("x", seq_len(p)))))
  log_odds <- data$x1 - data$x2 + data$x1 * data$x3 + sin(2 * data$x3)
  data$y <- rbinom(n, 1, plogis(intercept + signal * log_odds))
  data
}

# Few enough values that every tree library has the same cuts to choose from.
simulated_counts <- function(n, seed) {
  data <- simulated(n, 5, seed)
  data[1:5] <- Map(function(x, k) round(pmin(pmax(x, -1.5), 1.5) * k), data[1:5], c(1, 9, 7, 0.5, 2))
  data
}

simulated_mixed <- function(n, seed = 1) {
  data <- simulated(n, 3, seed)
  withr::local_seed(seed + 1)
  data$sex <- sample(c("female", "male"), n, replace = TRUE)
  data$site <- factor(sample(c("north", "south", "west"), n, replace = TRUE))
  data$grade <- cut(data$x1 + rnorm(n), c(-Inf, -1, 0, 1, Inf), 1:4, ordered_result = TRUE)
  data$smoker <- runif(n) < 0.3
  data$x2[sample(n, n / 10)] <- NA
  data$site[sample(n, n / 10)] <- NA
  data
}

wide_noise <- function() simulated(40, 150, seed = 5, signal = 0.7)
