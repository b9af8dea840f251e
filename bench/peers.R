# glmnet, ranger, LightGBM and libsvm, each tuned on a study's own inner folds by the metric that
# the study is tuned by. A peer gives, for a training part, a list with predictions for each
# candidate: a matrix with a column for each class, or one column of numbers.

source("bench/expert_loop.R")

prepare_part <- function(data, train, test) {
  x <- do.call(cbind, lapply(unname(data[names(data) != "y"]), encode_column, train))
  x <- x[, apply(x[train, , drop = FALSE], 2, sd) > 0, drop = FALSE]
  x <- scale(x, colMeans(x[train, ]), apply(x[train, ], 2, sd))
  colnames(x) <- paste0("x", seq_len(ncol(x)))
  list(x = x[train, ], y = data$y[train], new_x = x[test, , drop = FALSE], k = nlevels(data$y))
}

by_class <- function(predicted, part) {
  if (part$k == 2 && NCOL(predicted) == 1) cbind(1 - predicted, predicted) else as.matrix(predicted)
}

peers <- list(
  glmnet = function(part) {
    family <- c("gaussian", NA, "binomial", "multinomial")[min(part$k, 3) + 1]
    lambda <- 10^seq(1, -3.5, by = -0.25) * if (part$k == 0) sd(part$y) else 1
    unlist(
      recursive = FALSE,
      lapply(c(0, 0.5, 1), function(alpha) {
        fit <- suppressWarnings(glmnet::glmnet(
          part$x,
          part$y,
          family,
          alpha = alpha,
          lambda = lambda
        ))
        predicted <- predict(fit, part$new_x, s = lambda, type = "response")
        lapply(asplit(predicted, length(dim(predicted))), by_class, part)
      })
    )
  },
  ranger = function(part) {
    grid <- expand.grid(
      mtry = pmin(floor(c(1, 2) * sqrt(ncol(part$x))), ncol(part$x)),
      node = c(5, 15, 45)
    )
    Map(grid$mtry, grid$node, f = function(mtry, node) {
      fit <- ranger::ranger(
        x = part$x,
        y = part$y,
        num.trees = 300,
        mtry = mtry,
        min.node.size = node,
        probability = part$k > 0,
        oob.error = FALSE,
        num.threads = 1,
        seed = 1
      )
      predicted <- as.matrix(predict(fit, part$new_x, num.threads = 1)$predictions)
      if (part$k > 0) predicted[, levels(part$y)] else predicted
    })
  },
  lightgbm = function(part) {
    base <- list(
      objective = c("regression", NA, "binary", "multiclass")[min(part$k, 3) + 1],
      learning_rate = 0.05,
      num_class = if (part$k > 2) part$k else 1,
      min_data_in_leaf = 10,
      lambda_l2 = 1,
      num_threads = 1,
      force_col_wise = TRUE,
      verbosity = -1
    )
    data <- lightgbm::lgb.Dataset(part$x, label = as.numeric(part$y) - (part$k > 0), params = base)
    unlist(
      recursive = FALSE,
      lapply(c(1, 2, 4), function(depth) {
        fit <- lightgbm::lgb.train(
          c(base, max_depth = depth, num_leaves = 2^depth),
          data,
          400,
          verbose = -1
        )
        lapply(c(10, 25, 50, 100, 200, 400), function(trees) {
          by_class(
            predict(fit, part$new_x, num_iteration = trees, params = list(num_threads = 1)),
            part
          )
        })
      })
    )
  },
  libsvm = function(part) {
    grid <- expand.grid(cost = c(0.5, 2, 8), gamma = 2^c(-5, -2, 0) / ncol(part$x))
    Map(grid$cost, grid$gamma, f = function(cost, gamma) {
      fit <- e1071::svm(
        part$x,
        part$y,
        cost = cost,
        gamma = gamma,
        probability = part$k > 0,
        fitted = FALSE
      )
      predicted <- predict(fit, part$new_x, probability = part$k > 0)
      if (part$k > 0) attr(predicted, "probabilities")[, levels(part$y)] else as.matrix(predicted)
    })
  }
)

tuning_loss <- function(predicted, y) {
  if (!is.factor(y)) {
    return(sqrt(mean((predicted - y)^2)))
  }
  -mean(log(pmax(predicted[cbind(seq_along(y), y)], 1e-8)))
}

# Held-out predictions in the form that add_predictions() takes.
peer_predictions <- function(peer, study, data) {
  outer <- split(study_splits(study), ~ .fold + .repeat)
  inner <- split(study_splits(study, inner = TRUE), ~ .fold + .repeat)
  do.call(
    rbind,
    parallel::mcmapply(outer, inner, mc.cores = 2, SIMPLIFY = FALSE, FUN = function(rows, folds) {
      set.seed(1)
      losses <- sapply(split(folds$.row, folds$.inner_fold), function(test) {
        vapply(
          peer(prepare_part(data, setdiff(folds$.row, test), test)),
          tuning_loss,
          0,
          data$y[test]
        )
      })
      test <- rows[rows$.set == "test", ]
      predicted <- peer(prepare_part(data, folds$.row, test$.row))[[which.min(rowMeans(losses))]]
      colnames(predicted) <- if (is.factor(data$y)) paste0(".pred_", levels(data$y)) else ".pred"
      cbind(test, as.data.frame(unname(predicted)) |> setNames(colnames(predicted)))
    })
  )
}
