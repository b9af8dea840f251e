planted <- function(n, p, seed = 1) {
  data <- simulated(n, p, seed)
  withr::local_seed(seed + 1)
  transform(data, y = rbinom(n, 1, plogis(1.5 * (x1 - x2 + x3))))
}
chosen <- function(...) subset(tidy(select_variables(y ~ ., ..., seed = 1)), selected)$variable
selectors <- list(
  screen = select_screen(permutations = 200),
  taga = select_taga(3),
  rfe = select_rfe(3, trees = 50, drop = 0.5)
)

test_that("on 1,000 noise variables no selector lifts the mean AUC above chance", {
  skip_on_cran()
  sets <- select_sets(split(paste0("x", 1:50), rep(letters[1:10], 5)))
  lenient <- select_screen(1, size = 5, permutations = 0)
  learners <- lapply(c(selectors, sets = list(sets), lenient = list(lenient)), function(step) {
    learner_glm(prep = list(step))
  })
  aucs <- sapply(1:50, function(seed) {
    noise <- simulated(100, 1000, seed, signal = 0, intercept = 0)
    study <- quick_study(noise, learners, design = design_nested(3, 2, repeats = 1), seed = seed)
    with(fold_scores(study, "auc"), tapply(estimate, learner, mean))
  })
  expect_near(rowMeans(aucs), rep(0.5, 6), 0.03)
})

test_that("each selector finds planted signals, and keeps what is forced in", {
  data <- planted(300, 200)
  for (selector in selectors) {
    expect_setequal(chosen(data, selector), c("x1", "x2", "x3"))
  }
  expect_setequal(chosen(data, select_taga(3, force = "x9")), c("x1", "x2", "x3", "x9"))
  expect_refused(chosen(data, select_taga(3, force = "age")), "age")
})

test_that("the screen's p-values are R's", {
  data <- transform(simulated_mixed(200), rare = seq_len(200) %in% c(1:4, 9))
  p_of <- function(...) {
    found <- tidy(select_variables(y ~ ., data, select_screen(permutations = 0, ...)))
    setNames(found$p, found$variable)
  }
  p <- p_of()
  expect_equal(p[["x2"]], wilcox.test(x2 ~ y, data, exact = FALSE, correct = FALSE)$p.value)
  expect_equal(p[["site"]], chisq.test(data$site, data$y)$p.value)
  expect_equal(p[["sex"]], chisq.test(data$sex, data$y, correct = FALSE)$p.value)
  expect_equal(p[["rare"]], fisher.test(data$rare, data$y)$p.value)
  statistic <- (180 - 1) * cor(data$x2, data$y, use = "complete.obs")^2
  expect_equal(p_of(test = "mean")[["x2"]], pchisq(statistic, 1, lower.tail = FALSE))
})

test_that("adjusted p-values are those of a permutation test of the largest statistic", {
  data <- simulated(60, 8, signal = 0.5)
  found <- tidy(select_variables(y ~ ., data, select_screen(permutations = 20000), seed = 1))
  ranks <- apply(data[1:8], 2, rank)
  largest <- withr::with_seed(1, apply(abs(cor(ranks, replicate(20000, sample(data$y)))), 2, max))
  expect_near(min(found$adjusted_p), mean(largest >= max(abs(cor(ranks, data$y)))), 0.015)
})

test_that("the screen takes one of a collinear pair, and offers a set with each", {
  data <- transform(planted(300, 5), twin = x1 + x5 / 10)
  expect_length(intersect(chosen(data, select_screen()), c("x1", "twin")), 1)
  sets <- select_variables(y ~ ., data, select_screen(0.001, permutations = 0))$sets
  expect_setequal(sapply(sets, function(set) toString(sort(set))), c("x1, x2, x3", "twin, x2, x3"))
})

test_that("TAGA's search reaches the optimum of an enumeration in R", {
  data <- planted(200, 12, seed = 4)
  data[7:12] <- data[7:12] + data[c(1:3, 1:3)]
  data[1:12] <- lapply(data[1:12], function(x) factor(cut(x, c(-Inf, -0.5, 0.5, Inf), FALSE)))
  entropy <- function(...) with(list(p = prop.table(table(...))), -sum(p[p > 0] * log(p[p > 0])))
  shared <- function(i, j) entropy(data[[i]]) + entropy(data[[j]]) - entropy(data[[i]], data[[j]])
  information <- outer(1:13, 1:13, Vectorize(shared)) * (1 - diag(13))
  for (size in c(3, 5)) {
    subsets <- combn(12, size)
    merit <- apply(subsets, 2, function(s) mean(information[s, 13]) - mean(information[s, s]))
    best <- names(data)[subsets[, which.max(merit)]]
    expect_setequal(chosen(data, select_taga(size)), best)
    expect_setequal(chosen(data, select_taga(size, runs = 30)), best)
  }
})

test_that("a category is kept whole, and the number of variables is tuned", {
  data <- planted(400, 6)
  data$x1 <- factor(cut(data$x1, c(-Inf, -0.7, 0, 0.7, Inf), FALSE))
  model <- fit_model(y ~ ., data, learner_glm(), select_rfe(c(1, 3)), seed = 1)
  expect_equal(risks(model, data), glm_risks(y ~ x1 + x2 + x3, data))
})

test_that("a study reports how often each variable was chosen, and ranks named sets", {
  sets <- select_sets(list(expert = c("x1", "x2", "x3"), poor = c("x4", "x5")))
  study <- quick_study(planted(200, 6), list(learner_glm(), learner_knn(15)), prep = sets)
  frequency <- subset(tidy(selection_frequency(study)), learner == "glm")
  expect_equal(frequency$frequency[match(c("x1", "x4"), frequency$variable)], c(1, 0))
  expect_equal(tidy(rank_sets(study))[c("set", "rank_sum")]$set, c("expert", "poor"))
  expect_s3_class(ggplot2::ggplot_build(autoplot(selection_frequency(study))), "ggplot_built")
})

test_that("rank sums share ties", {
  losses <- -cbind(a = c(s1 = 0.80, s2 = 0.85, s3 = 0.85), b = c(0.70, 0.75, 0.72))
  expect_equal(rank_sum_table(losses, c(2, 2, 2))$rank_sum, c(2.5, 3.5, 6))
})

test_that("steps and selectors give the same study on one thread and two", {
  prep <- list(prep_drop_missing(), prep_impute("pmm", 2), prep_outliers(), select_rfe(2:3, 20))
  held_out <- function(threads) {
    augment(quick_study(simulated_mixed(120), learner_glm(), prep = prep, threads = threads))
  }
  expect_identical(held_out(1), held_out(2))
})

test_that("a variable that one step forces in survives the others", {
  data <- transform(planted(200, 5), x5 = replace(x5, 1:120, NA))
  prep <- list(prep_drop_missing(), select_screen(force = "x5"), select_taga(1))
  expect_true("x5" %in% names(coef(fit_model(y ~ ., data, learner_glm(), prep, seed = 1))))
})

test_that("a chosen missingness indicator is reported, in a combination too", {
  data <- planted(200, 5)
  data$x5[data$y == 1 & data$x4 > -0.5 | data$x4 > 1.5] <- NA
  prep <- list(prep_impute(indicators = TRUE), select_screen())
  study <- quick_study(data, learner_vote(list(learner_glm(), learner_lda())), prep = prep)
  table <- tidy(selection_frequency(study))
  expect_equal(table$frequency[match(c("is.na(x5)", "x5"), table$variable)], c(1, 0))
  expect_match(printed(final_model(study)), "Kept.*is.na\\(x5\\)")
})

test_that("candidates hold no constant, no twin category and no more than `size`", {
  data <- transform(planted(300, 4), flat = 1, twin = x1)
  expect_false("flat" %in% chosen(data[c("x1", "twin", "flat", "y")], select_taga(2)))
  sets <- function(data, ...) select_variables(y ~ ., data, select_screen(...), seed = 1)$sets
  expect_equal(max(lengths(sets(data, size = 2))), 2)
  ward <- letters[cut(data$x1, c(-Inf, -0.5, 0.5, Inf), FALSE)]
  expect_setequal(c(sets(data.frame(a = ward, b = ward, y = data$y))), list("a", "b"))
})

test_that("selecting after class medians is refused", {
  prep <- list(prep_impute("class_median"), select_taga(1))
  expect_refused(prepare_cohort(y ~ ., simulated_mixed(100), prep), "`prep`.*favour")
  expect_refused(learner_glm(prep = prep), "prep_impute\\(\"median\"\\)")
  expect_no_error(learner_glm(prep = list(select_screen(), prep_impute("class_median"))))
})

test_that("sets that a cohort's outcomes chose cannot be validated on it", {
  data <- planted(200, 6)
  found <- select_sets(select_variables(y ~ ., data, select_screen(), seed = 1)$sets)
  expect_refused(quick_study(data, learner_glm(), prep = found), "too good")
  expect_s3_class(quick_study(simulated(150, 6, 9), learner_glm(), prep = found), "prognos_study")
})

test_that("some of a cohort's own sets are refused as all of them are", {
  data <- simulated(150)
  sets <- select_variables(y ~ ., data, select_taga(2:4), seed = 1)$sets[1:2]
  expect_refused(quick_study(data, learner_glm(), prep = select_sets(sets)), "found on this cohort")
  expect_match(printed(sets), "^[$]taga_2 .1. \"x")
})
