# The report's prose. Every sentence is made from what the study did.

metric_meanings <- c(
  auc = "how well it ranks patients: 0.5 is chance, and 1 is perfect",
  brier = "the mean squared error of the risks: lower is better",
  cal_intercept = "0 is ideal; above 0, the predictions are too low on average",
  cal_slope = "1 is ideal; below 1, the predictions are too extreme",
  log_loss = "lower is better; it punishes confident mistakes",
  accuracy = "the share of patients whose likeliest class was the true one",
  rmse = "the size of a typical error, in the outcome's units",
  r2 = "the share of the outcome's variance that is explained"
)

#' @param table A data frame of one learner's estimates.
#' @param metric String.
#' @returns A list: that row, with its `text`.
#' @noRd
estimate_in <- function(table, metric) {
  row <- table[match(metric, table$metric), ]
  c(row, text = format_estimates(row))
}

#' @param report A list: see `write_report()`.
#' @returns A data frame: the estimates of its learner.
#' @noRd
own_estimates <- function(report) {
  table <- report$study$performance
  table[table$learner == report$learner, ]
}

#' @param items Character vector.
#' @returns A string such as "a, b and c", of the first 30.
#' @noRd
list_in_words <- function(items) {
  if (length(items) > 30) {
    items <- c(items[1:29], paste(format_count(length(items) - 29), "more"))
  }
  n <- length(items)
  if (n < 2) items else paste(toString(items[-n]), "and", items[n])
}

#' @param table A data frame of one learner's estimates.
#' @param outcome An outcome, a list.
#' @returns Character vector: what they mean, in plain words.
#' @noRd
explain_estimates <- function(table, outcome) {
  if (all(is.na(table$estimate))) {
    return("Its performance could not be estimated, because a fit failed.")
  }
  if (outcome$type == "numeric") {
    r2 <- estimate_in(table, "r2")
    return(c(
      sprintf(
        "A typical prediction was off by %s (the RMSE, with its 95%% interval).",
        estimate_in(table, "rmse")$text
      ),
      if (isTRUE(r2$conf.low > 0)) {
        sprintf(
          "The model explains about %.0f%% of the variation between patients.",
          100 * r2$estimate
        )
      } else {
        "That is not clearly better than predicting the mean for everyone."
      }
    ))
  }
  auc <- estimate_in(table, "auc")
  c(
    if (!is.na(auc$estimate)) {
      sprintf(
        paste(
          "Of two patients with different outcomes, it ranked them rightly about %.0f times in",
          "100: an AUC of %s, with its 95%% interval."
        ),
        100 * auc$estimate,
        auc$text
      )
    },
    if (isTRUE(auc$conf.low <= 0.5)) "That is not clearly better than chance.",
    if (outcome$type == "multiclass") {
      sprintf(
        "Its likeliest class was the true one for %.0f%% of them.",
        100 * estimate_in(table, "accuracy")$estimate
      )
    } else {
      explain_calibration(estimate_in(table, "cal_intercept"), estimate_in(table, "cal_slope"))
    }
  )
}

#' @param intercept,slope Lists, from `estimate_in()`.
#' @returns `NULL`, or a string.
#' @noRd
explain_calibration <- function(intercept, slope) {
  faults <- c(
    "too low on average"[isTRUE(intercept$conf.low > 0)],
    "too high on average"[isTRUE(intercept$conf.high < 0)],
    "too extreme"[isTRUE(slope$conf.high < 1)],
    "too close to the average"[isTRUE(slope$conf.low > 1)]
  )
  if (length(faults) > 0) {
    sprintf("Its risks were %s; the calibration slope is %s.", list_in_words(faults), slope$text)
  } else if (!is.na(slope$conf.low)) {
    sprintf(
      "Its risks showed no clear miscalibration; the slope is %s, where 1 is ideal.",
      slope$text
    )
  }
}

#' @inheritParams own_estimates
#' @returns List of character vectors: paragraphs.
#' @noRd
plain_summary <- function(report) {
  study <- report$study
  flow <- study$cohort$flow
  outcome <- report$outcome
  required <- required_sample_size(study)$required
  list(
    c(
      sprintf(
        "This study of %s built a model that gives the %s from %s, by %s.",
        count_of(flow$patients, "patient"),
        describe_prediction(outcome),
        count_of(sum(needed_variables(report$model)), "predictor"),
        describe_method(report$model$learner)
      ),
      if (outcome$type == "binary") {
        sprintf(
          "The event occurred in %s.",
          sub("^.*, in ", "", describe_flow(outcome, flow, study$cohort$group)[["Event"]])
        )
      }
    ),
    c(
      if (report$learner %in% optimism_corrected(study)) {
        "Its performance was corrected for optimism by refitting it to resamples of the patients."
      } else {
        "The way of building it was tested on patients who had been left out."
      },
      explain_estimates(own_estimates(report), outcome)
    ),
    if (!is.null(report$external)) {
      c(
        sprintf(
          "The final model was then tested on %s from outside the study.",
          count_of(report$external$scored$flow$patients, "patient")
        ),
        explain_estimates(tidy(report$external), outcome)
      )
    },
    c(
      if (flow$patients < required) {
        sprintf(
          paste(
            "The cohort is smaller than the %s patients that the usual criteria ask for, so",
            "predictions for individuals may be unstable."
          ),
          format_count(required)
        )
      },
      if (report$learner != "selected" && length(study$pipelines) > 1) {
        "If this learner was picked after the results were seen, its estimates are optimistic."
      },
      describe_perfection(study),
      if (is.null(report$external)) "It has not been tested on a separate cohort.",
      "A good prediction does not show that using the model helps patients."
    )
  )
}

#' @param steps List of steps.
#' @param takes String: see `new_learner()`.
#' @returns A string: what they do with missing values.
#' @noRd
describe_gaps <- function(steps, takes) {
  impute <- Find(function(step) step$kind == "impute", steps)
  if (is.null(impute)) {
    return(if (takes == "columns with gaps") "taken as ignorance")
  }
  methods <- c(
    median = "the median or commonest level",
    mean = "the mean or commonest level",
    class_median = "their own class's median in training rows, and the overall median in others",
    pmm = "predictive mean matching, without the outcome"
  )
  copies <- impute$settings$copies %||% 1
  paste0(
    "imputed by ",
    paste(methods[impute$settings$method], collapse = " or "),
    if (copies > 1) sprintf(" (%d copies, whose predictions were averaged)", copies)
  )
}

#' @inheritParams steps_in_use
#' @returns A string.
#' @noRd
describe_missing_data <- function(study) {
  flow <- study$cohort$flow
  ways <- unique(unlist(lapply(steps_in_use(study), function(own) {
    describe_gaps(own$steps, own$takes)
  })))
  paste0(
    if (flow$incomplete == 0) {
      "No predictor had a missing value. A new patient's would be "
    } else {
      sprintf(
        "Predictors had missing values in %s, and no row was dropped for that. They were ",
        count_of(flow$incomplete, "row")
      )
    },
    paste(ways, collapse = "; or, for other learners, "),
    "."
  )
}

#' @inheritParams own_estimates
#' @returns List of character vectors: paragraphs.
#' @noRd
methods_text <- function(report) {
  study <- report$study
  cohort <- study$cohort
  outcome <- report$outcome
  steps <- lapply(steps_in_use(study), function(own) {
    Filter(function(step) step$kind != "impute", own$steps)
  })
  other_steps <- unique(vapply(Filter(length, steps), format_steps, ""))
  n_learners <- length(study$learners)
  is_searched <- any(lengths(lapply(study$pipelines, `[[`, "dimensions")) > 0)
  list(
    c(
      sprintf(
        "The outcome was %s, which is %s. The candidate predictors were %s, with %s in all.",
        outcome$name,
        c(binary = "binary", multiclass = "categorical", numeric = "numeric")[[outcome$type]],
        list_in_words(variable_names(cohort$variables)),
        count_of(count_columns(cohort$variables, cohort$terms, less = 1), "parameter")
      ),
      if (any(lengths(lapply(cohort$terms, `[[`, "variables")) > 1)) "Those include interactions.",
      if (any(lengths(lapply(cohort$variables, `[[`, "levels")) > 0)) {
        "Categories were coded as indicators."
      },
      if (cohort$flow$left_out > 0) {
        sprintf(
          "%s without an outcome %s left out.",
          count_of(cohort$flow$left_out, "row"),
          if (cohort$flow$left_out == 1) "was" else "were"
        )
      },
      describe_missing_data(study),
      if (length(other_steps) > 0) {
        sprintf(
          "Further steps, for some or all learners: %s.",
          paste(other_steps, collapse = "; or ")
        )
      }
    ),
    c(
      sprintf(
        "We fitted %s: %s.",
        count_of(n_learners, "learner"),
        list_in_words(sprintf(
          "%s (%s)",
          vapply(study$learners, `[[`, "", "title"),
          names(study$learners)
        ))
      ),
      sprintf("Validation was by %s.", describe_outer(study$design, study$splits)),
      if (!is.null(cohort$group)) "A patient's rows were always kept on one side of a split.",
      if (
        any(vapply(
          study$pipelines,
          function(p) nrow(p$candidates) > 1 || length(p$dimensions) > 0,
          NA
        ))
      ) {
        sprintf(
          "Settings were tuned by %s on %s of each training part, to optimise the %s.",
          if (is_searched) study$search$title else search_grid()$title,
          describe_inner(study$design),
          metric_row(study$metric)$title
        )
      },
      "Every step was learned within the training part.",
      if (n_learners > 1) {
        paste(
          "So was the choice of the learner with the best inner score, and that whole procedure",
          "is reported as \"selected\"."
        )
      },
      if (has_field(report$model$fit, "calibrator", is.list)) {
        "Scores were made into risks by logistic calibration on inner held-out rows."
      },
      describe_optimism(study),
      "The final model was fitted in the same way to all the patients."
    ),
    c(
      sprintf(
        paste(
          "Performance was measured by the %s. The 95%% intervals allow for the sampling of",
          "patients and for the refitting of the model."
        ),
        list_in_words(metric_row(headline_metrics[[outcome$type]])$title)
      ),
      if (outcome$type == "binary") "Clinical use was examined by decision curves.",
      sprintf("Analyses used the R package prognos %s.", utils::packageVersion("prognos"))
    )
  )
}

#' @param learner A `prognos_learner`.
#' @returns A string: what it is, with what it combines.
#' @noRd
describe_method <- function(learner) {
  members <- unique(vapply(learner$members, `[[`, "", "title"))
  if (length(members) == 0) learner$title else paste(learner$title, "of", list_in_words(members))
}
