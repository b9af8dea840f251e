# Simulated clean tables with the shapes of real columns. bench/audit.R reads this file too.

# Each makes a column from a standard normal score.
clinical_columns <- list(
  age = function(z) pmin(round(62 + 13 * z), 101),
  sex = function(z) ifelse(z > 0, "female", "male"),
  smoker = function(z) as.numeric(z > 0.8),
  rare_flag = function(z) z > 2,
  bmi = function(z) round(exp(3.3 + 0.18 * z), 1),
  height = function(z) round(170 + 9 * z),
  systolic = function(z) 5 * round((135 + 20 * z) / 5),
  pulse = function(z) round(72 + 11 * z),
  saturation = function(z) pmin(100, round(101 - exp(1.3 + 0.55 * z))),
  coma_scale = function(z) pmax(3, 15 - round(pmax(z, 0) * 4)),
  pain = function(z) round(10 * pnorm(z)),
  likert = function(z) 1 + findInterval(z, c(-1.2, -0.4, 0.4, 1.2)),
  admissions = function(z) qnbinom(pnorm(z), 1, mu = 0.8),
  nodes = function(z) qnbinom(pnorm(z), 0.6, mu = 4),
  change = function(z) round(1 + 2.5 * z),
  creatinine = function(z) round(exp(4.4 + 0.4 * z)),
  crp = function(z) round(exp(2.5 + 1.2 * z), 1),
  troponin = function(z) round(exp(3 + 1.5 * z)),
  pack_years = function(z) round(pmax(z, 0) * 30),
  dose = function(z) c(0, 2.5, 5, 10, 20)[1 + findInterval(z, c(-1, 0, 0.8, 1.6))],
  marker = function(z) z,
  seen = function(z) as.Date("2020-01-01") + round(1000 * pnorm(z)),
  stage = function(z) {
    cut(z, c(-Inf, -0.5, 0.5, 1.5, Inf), c("I", "II", "III", "IV"), ordered = TRUE)
  },
  diagnosis = function(z) paste0("D", 10 + floor(18 * pnorm(z)^2))
)

clinical_outcome <- function(score, type) {
  n <- length(score)
  switch(
    type,
    binary = rbinom(n, 1, plogis(score + sample(c(0, -1, -2), 1))),
    multiclass = cut(score + rlogis(n), c(-Inf, -0.8, 0.8, Inf), c("home", "ward", "unit")),
    numeric = round(50 + 8 * (score + rnorm(n)), 1),
    count = rnbinom(n, 2, mu = exp(1.5 + score / 3))
  )
}

# Correlated columns, with AUCs from 0.5 to 0.95. Some tables have missing values, hospitals that
# differ in their patients and their outcomes, only yes-or-no columns, or sorted rows.
clean_table <- function(seed, n = NULL, type = NULL) {
  withr::local_seed(seed)
  n <- n %||% sample(c(60, 100, 200, 400, 1000, 5000), 1)
  n_sites <- sample(c(1, 1, 4, 12, max(n %/% 20, 2), max(n %/% 8, 2)), 1)
  site <- sample(n_sites, n, TRUE, rexp(n_sites) + 0.3)
  makers <- sample(clinical_columns, sample(3:15, 1))
  if (runif(1) < 0.1) {
    makers <- setNames(clinical_columns[rep("smoker", 5)], letters[1:5])
  }
  shared <- rnorm(n)
  z <- sapply(runif(length(makers), 0, 0.8), function(loading) {
    (loading * shared + sqrt(1 - loading^2) * rnorm(n) + rnorm(n_sites, sd = 0.2)[site]) / 1.02
  })
  data <- list2DF(Map(function(make, j) make(z[, j]), makers, seq_along(makers)))
  score <- drop(scale(z %*% rnorm(ncol(z)) + z[, 1] * z[, 2] / 2)) * sample(c(0, 1, 1, 2, 3), 1)
  type <- type %||% sample(c("binary", "binary", "multiclass", "numeric", "count"), 1)
  data$y <- clinical_outcome(score + rnorm(n_sites, sd = 0.5)[site], type)
  for (j in which(runif(length(makers)) < 0.2)) {
    data[[j]][runif(n) < runif(1, 0, 0.4)] <- NA
  }
  if (n_sites > 1) {
    data$hospital <- if (runif(1) < 0.5) site else sprintf("H%03d", site)
    if (runif(1) < 0.5) {
      data$beds <- sample(80:900, n_sites, TRUE)[site]
      data$teaching <- rbinom(n_sites, 1, 0.4)[site]
    }
  }
  if (runif(1) < 0.4) {
    data <- data[do.call(order, unname(data[c(sample(names(data), 1), "y")])), ]
  }
  `rownames<-`(data, NULL)
}
