# The reference study: what the expert loop does, as a call to prognos.

reference_learners <- function(p) {
  list(
    enet = learner_enet(alpha = c(0, 0.5, 1), lambda = 10^seq(0, -4, length.out = 20)),
    svm = learner_svm(kernel = "rbf", cost = 2^c(-3, -1, 1, 3, 5), gamma = 2^c(-4, -2, 0, 2) / p),
    knn = learner_knn(k = c(3, 5, 7, 9, 15, 21, 31), prior = 0),
    forest = learner_forest(
      trees = 300,
      min_node = c(1, 5, 10),
      mtry = c(max(1, floor(sqrt(p) / 2)), floor(sqrt(p)), min(p, 2 * floor(sqrt(p))))
    ),
    gbdt = learner_gbdt(
      trees = c(50, 100, 200, 400),
      depth = 2:4,
      rate = c(0.03, 0.1),
      min_leaf = 5,
      subsample = 1
    )
  )
}

encoded_columns <- function(data) {
  n_levels <- vapply(data[names(data) != "y"], nlevels, 0L)
  sum(ifelse(n_levels > 2, n_levels, 1))
}

reference_study <- function(data, design, learners = TRUE, threads = 2) {
  run_study(
    y ~ .,
    data,
    reference_learners(encoded_columns(data))[learners],
    prep = list(prep_smote(k = 5)),
    metric = "auc",
    event = levels(data$y)[2],
    seed = 1,
    design = design,
    threads = threads
  )
}
