#' The rules of a RuleFit or Rules-TabNet model
#'
#' RuleFit's importance of a term is the size of its coefficient times its standard deviation, and
#' for a patient times their distance from its mean. Rules-TabNet's is the attention that it gets,
#' weighted by each step's decision. That has no sign, and a rule can be attended to because a
#' patient does not meet it. Either sums to 1. Importance is no test: see [discover_rules()].
#'
#' @param model A `prognos_model` of [learner_rulefit()] or [learner_rules_tabnet()], or a
#'   `prognos_study`.
#' @param new_data `NULL`, or a data frame of patients.
#' @param learner `NULL` for a study's first rule learner, or a string: one of its learners.
#' @param x,object A result of `explain_rules()`.
#' @param what,type String: which table or picture.
#' @param top Whole number: the most rules to show.
#' @param ... Must be empty.
#' @returns An object with `print()`, `autoplot()` and `plot()` methods. Its `tidy()` gives a data
#'   frame:
#'
#' * `"rules"`: each `rule` as R code, its `support` in training and its `importance`. RuleFit lists
#'   the terms that it uses, with their `coefficient` (`coefficient_<level>` of more than two
#'   classes); a linear term has no support. Rules-TabNet has the share of its networks that
#'   `attended` to it at all.
#' * `"patients"`: `.row`, `rule`, whether it is `met` once gaps are imputed, and its `importance`.
#' * `"training"`: for Rules-TabNet, each `network`'s `training` and `validation` loss by `epoch`,
#'   and whether that one was `kept`.
#' @examplesIf rlang::is_installed("MASS")
#' model <- fit_model(type ~ ., MASS::Pima.tr, learner_rules_tabnet(), seed = 1)
#' rules <- explain_rules(model, MASS::Pima.te[1:2, ])
#' rules
#' autoplot(rules, "training")
#' @export
explain_rules <- function(model, new_data = NULL, learner = NULL) {
  check_explained(model, TRUE, learner %||% "selected")
  if (inherits(model, "prognos_study")) {
    learner <- learner %||% names(Filter(is_rule_learner, model$learners))[1]
    model <- if (!anyNA(learner)) final_model(model, learner)
  }
  if (is.null(model) || !is_rule_learner(model$learner) || length(model$fit$members) != 1) {
    stop_prognos("Rules need one fit of {.fn learner_rulefit} or {.fn learner_rules_tabnet}.")
  }
  table <- list_rules(model)
  patients <- if (!is.null(new_data)) {
    rules_by_patient(model, table, read_new_patients(model, as_rows(new_data, "new_data")))
  }
  shown <- order(-table$importance)
  shown <- shown[model$learner$kind != "rulefit" | table$importance[shown] > 0]
  new_result(
    new_frame(lapply(table, `[`, shown)),
    "rules",
    model$learner$title,
    patients = patients,
    training = training_curves(model$fit$members[[1]]$fit$networks)
  )
}

#' @param x Numeric vector.
#' @returns It as shares of its sum, or zeros.
#' @noRd
as_shares <- function(x) {
  x / max(sum(x), .Machine$double.xmin)
}

#' @inheritParams write_rules
#' @returns A data frame with a row for each rule in the model's order, and then for each linear
#'   term.
#' @noRd
list_rules <- function(model) {
  fit <- model$fit$members[[1]]$fit
  table <- list(rule = write_rules(model)$text, support = fit$rules$support)
  n <- length(table$rule)
  if (model$learner$kind == "rules_tabnet") {
    importance <- do.call(cbind, lapply(fit$networks, `[[`, "importance"))[
      seq_len(n),
      ,
      drop = FALSE
    ]
    return(new_frame(c(
      table,
      list(importance = as_shares(rowMeans(importance)), attended = rowMeans(importance > 0))
    )))
  }
  linear <- vapply(column_pieces(model)[seq_along(fit$factor)], write_column, "", model = model)
  beta <- matrix(fit$coefficients, ncol = length(fit$intercept))
  coefficients <- lapply(seq_len(ncol(beta)), function(k) beta[, k] * c(rep(1, n), fit$factor))
  names(coefficients) <- if (ncol(beta) == 1) {
    "coefficient"
  } else {
    paste0("coefficient_", model$outcome$levels)
  }
  new_frame(c(
    list(
      rule = c(table$rule, linear),
      support = c(table$support, rep(NA, length(linear))),
      importance = as_shares(rowSums(abs(beta)) * fit$deviation)
    ),
    coefficients
  ))
}

#' @inheritParams write_rules
#' @param columns List of double vectors: the model's variables.
#' @param attends Flag: is a TabNet's attention wanted?
#' @returns A list, from the core.
#' @noRd
embed_rules <- function(model, columns, attends = FALSE) {
  question <- list(member = model$fit$members[[1]], x = core_table(model$variables, columns))
  call_core("embed_rules", c(question, width = if (attends) prediction_width(model$outcome)))
}

#' @inheritParams embed_rules
#' @param table A data frame, from `list_rules()`.
#' @returns A data frame.
#' @noRd
rules_by_patient <- function(model, table, columns) {
  fit <- model$fit$members[[1]]$fit
  n <- length(columns[[1]])
  found <- embed_rules(model, columns, model$learner$kind == "rules_tabnet")
  linear <- lapply(seq_along(fit$factor), function(j) {
    pmin(pmax(found$columns[[j]], fit$floor[j]), fit$ceiling[j]) * fit$factor[j]
  })
  terms <- matrix(as.double(unlist(c(found$met, linear))), ncol = n, byrow = TRUE)
  weight <- if (is.null(found$attention)) {
    rowSums(abs(matrix(fit$coefficients, ncol = length(fit$intercept)))) * abs(terms - fit$mean)
  } else {
    matrix(found$attention, ncol = n)[seq_len(nrow(table)), , drop = FALSE]
  }
  terms[is.na(table$support), ] <- NA
  kept <- table$importance > 0 | model$learner$kind != "rulefit"
  new_frame(list(
    .row = rep(seq_len(n), each = sum(kept)),
    rule = table$rule[kept],
    met = c(terms[kept, ] == 1),
    importance = as.double(apply(weight[kept, , drop = FALSE], 2, as_shares))
  ))
}

#' @param networks `NULL`, or a list of trained networks.
#' @returns `NULL`, or a data frame.
#' @noRd
training_curves <- function(networks) {
  if (is.null(networks)) {
    return(NULL)
  }
  stack_frames(Map(networks, seq_along(networks), f = function(network, k) {
    epoch <- seq_along(network$training_loss)
    validation <- replace(network$validation_loss, is.nan(network$validation_loss), NA)
    new_frame(list(
      network = k,
      epoch = epoch,
      training = network$training_loss,
      validation = validation,
      kept = epoch == network$epochs
    ))
  }))
}

#' @rdname explain_rules
#' @export
tidy.prognos_rules <- function(x, what = "rules", ...) {
  check_no_dots(...)
  switch(
    check_choice(what, c("rules", "patients", "training")),
    rules = x$table,
    patients = x$patients %||% stop_prognos("No patients were given as {.arg new_data}."),
    training = x$training %||% stop_prognos("Only Rules-TabNet has a training curve.")
  )
}

#' @export
print.prognos_rules <- function(x, ...) {
  table <- x$table
  writeLines(paste0(x$title, ": ", count_of(sum(!is.na(table$support)), "rule")))
  if (nrow(table) > 0) {
    print_leading(c(list(rule = printable_code(table$rule)), table[-1]))
  }
  invisible(x)
}

#' @param code Character vector of rules.
#' @returns Character vector, for people to read.
#' @noRd
printable_code <- function(code) {
  gsub("[[:cntrl:]]", " ", code)
}

#' @rdname explain_rules
#' @export
autoplot.prognos_rules <- function(object, type = "rules", ..., top = 12) {
  check_no_dots(...)
  table <- tidy(object, check_choice(type, c("rules", "patients", "training")))
  check_applies("top", type != "training", "on a picture of rules")
  if (type == "training") {
    return(plot_training(table))
  }
  if (nrow(table) == 0) {
    stop_prognos("There is nothing to plot: the model uses no rule.")
  }
  row <- table$.row %||% rep(0L, nrow(table))
  table$panel <- factor(
    row,
    labels = if (type == "rules") object$title else paste("Row", unique(row))
  )
  table <- table[row <= 4, ]
  table <- table[order(table$panel, -table$importance), ]
  table <- table[sequence(tabulate(table$panel)) <= check_count(top, 1, 1e4), ]
  table$key <- factor(seq_len(nrow(table)), rev(seq_len(nrow(table))))
  ggplot2::ggplot(table, ggplot2::aes(.data$importance, .data$key)) +
    (if (type == "rules") {
      ggplot2::geom_col(fill = main_colour, width = 0.7)
    } else {
      list(
        ggplot2::geom_col(ggplot2::aes(fill = .data$met), width = 0.7),
        direction_scale(c("met", "not met"))
      )
    }) +
    ggplot2::scale_y_discrete(
      NULL,
      labels = rlang::set_names(printable_code(table$rule), table$key)
    ) +
    ggplot2::facet_wrap("panel", scales = "free_y", ncol = 1) +
    ggplot2::labs(x = "Importance") +
    theme_prognos()
}

#' @param table A data frame, from `training_curves()`.
#' @returns A ggplot.
#' @noRd
plot_training <- function(table) {
  kinds <- c("training rows", "rows kept back")
  losses <- new_frame(c(
    table[c("network", "epoch", "kept")],
    list(loss = c(table$training, table$validation), kind = rep(kinds, each = nrow(table)))
  ))
  losses <- losses[!is.na(losses$loss), ]
  ggplot2::ggplot(losses, ggplot2::aes(.data$epoch, .data$loss, colour = .data$kind)) +
    ggplot2::geom_line(
      ggplot2::aes(group = paste(.data$network, .data$kind), linetype = .data$kind),
      alpha = 0.6
    ) +
    ggplot2::geom_point(data = losses[losses$kept, ]) +
    learner_scales(kinds) +
    ggplot2::labs(
      x = "Epoch",
      y = "Loss",
      caption = "Each line is a network, and a point the epoch that it kept."
    ) +
    theme_prognos()
}
