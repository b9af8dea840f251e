# PROGNOS_CASES sets how many random cases are tried. A failure names its seed.

# Each takes a clean table and a column of numbers in it. It gives the `damaged` table, the `clean`
# one that means the same if that differs from the first, and the word that an error must `name`.
damages <- list(
  code = function(d, name, rows) {
    codes <- sample(list(9999, c(9998, 9999), -999, 99999), 1)[[1]]
    change(d, name, rows, function(x) replace(x, rows, rep_len(codes, length(rows))))
  },
  wild = function(d, name, rows) {
    change(d, name, rows[1], function(x) replace(x, rows[1], sample(c(1e6, -1e6, 1e9), 1)))
  },
  marker = function(d, name, rows) {
    marker <- sample(c("?", "NULL", "N/A", ".", "#VALUE!", "unknown"), 1)
    change(d, name, rows, function(x) replace(x, rows, marker))
  },
  comma = function(d, name, rows) {
    d[[name]] <- d[[name]] + 0.5
    change(d, name, NULL, function(x) chartr(".", ",", x))
  },
  label = function(d, name, rows) {
    change(d, name, rows, function(x) labelled(replace(x, rows, 0.123), c("Don't know" = 0.123)))
  },
  declared = function(d, name, rows) {
    change(d, name, rows, function(x) labelled(replace(x, rows, 0.123), NULL, na_values = 0.123))
  },
  long_integers = function(d, name, rows) {
    d[[name]] <- replace(round(d[[name]]), is.na(d[[name]]), round(median(d[[name]], na.rm = TRUE)))
    change(d, name, NULL, integer64)
  },
  outcome = function(d, name, rows) {
    change(d, "y", rows, function(y) replace(y, rows, sample(list(9, -1, "NULL", "N/A"), 1)[[1]]))
  },
  leak = function(d, name, rows) {
    left <- replace(as.Date("2022-01-01") + sample(500, nrow(d), TRUE), d$y == 0, NA)
    list(damaged = cbind(d, left = replace(left, which(d$y == 1)[1], NA)), clean = d, name = "left")
  },
  rounding = function(d, name, rows) {
    list(damaged = cbind(d, flat = c(0.3, 0.1 + 0.2)[1 + (d$y & runif(nrow(d)) < 0.3)]), clean = d)
  },
  copies = function(d, name, rows) {
    d <- cbind(d, matrix(rnorm(2 * nrow(d)), nrow(d)))
    list(damaged = rbind(d, d[d$y == 1, ]), clean = d, name = "copies")
  }
)

change <- function(d, name, rows, damage) {
  clean <- d
  clean[[name]][rows] <- NA
  list(damaged = replace(d, name, list(damage(d[[name]]))), clean = clean, name = name)
}

random_damage <- function(seed) {
  d <- clean_table(seed, n = 300, type = "binary")
  withr::local_seed(seed)
  name <- sample(c("age", "bmi", "pulse", "creatinine"), 1)
  d[[name]] <- clinical_columns[[name]](rnorm(300) + d$y / 2)
  damages[[seed %% length(damages) + 1]](d, name, sample(300, sample(c(1, 4, 12), 1)))
}

test_that("a damaged table gives the clean one's model, or an error whose advice leads to it", {
  endings <- vapply(
    seq_len(as.integer(Sys.getenv("PROGNOS_CASES", 100))),
    FUN.VALUE = "",
    function(seed) {
      case <- random_damage(seed)
      if (length(errors_in(y ~ ., case$clean)) > 0) {
        return("not clean")
      }
      followed <- follow_advice(quote(fit_model(y ~ ., d, learner_enet(0, 0.01))), case$damaged)
      label <- paste("Seed", seed)
      expect_true(all(grepl(case$name %||% "^$", followed$errors)), label = label)
      expect_equal(
        risks(followed$value, cbind(case$clean, flat = 0.3)),
        fitted_risks(y ~ ., case$clean, learner_enet(0, 0.01)),
        label = label
      )
      if (length(followed$errors) > 0) "advised" else "read"
    }
  )
  expect_lt(mean(endings == "not clean"), 0.05)
  expect_true(all(c("advised", "read") %in% endings))
})

test_that("clean tables raise few alarms", {
  n_cases <- 2 * as.integer(Sys.getenv("PROGNOS_CASES", 100))
  problems <- lapply(seq_len(n_cases), function(seed) {
    found <- tidy(audit_cohort(y ~ ., clean_table(seed, n = c(80, 300, 1000)[seed %% 3 + 1])))
    setdiff(found$problem[found$severity == "error"], "too few patients")
  })
  expect_lte(mean(lengths(problems) > 0), 0.025)
})
