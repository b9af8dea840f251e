#' A risk calculator for the bedside
#'
#' `calculator()` is a Shiny app for desktop and phone. It shows a patient's risk as a number and as
#' 100 figures, what raises and lowers it, a second scenario beside the first, and how the model was
#' validated. A value may be left unknown, and one outside the training range gets a notice. It
#' listens on localhost, and stores nothing. Print it, or give it to `shiny::runApp()`.
#'
#' `write_calculator()` writes the app as a folder for Shiny Server or shinyapps.io, where prognos
#' must be installed too. The folder is written whole or not at all, and never over an existing one.
#'
#' @section Privacy:
#' The folder holds no patient's row. Ranges are rounded outwards, as an exact extreme is one
#' patient's value, and explanations use a rounded summary of each variable. The levels of
#' categories, and the medians that fill gaps, are part of the model. Neighbours, the `"rbf"` SVM,
#' dynamic selection and matching imputation need patients' values to predict, min-max scaling needs
#' the exact extremes, and your own learner may hold anything. Those are refused unless you allow
#' them.
#'
#' @param model A `prognos_study`, or a `prognos_model`. One from [final_model()] shows its study's
#'   validation.
#' @param title `NULL`, or a string.
#' @param labels `NULL`, or a character vector named by columns: what to call them, with their
#'   units. Otherwise a column's `label` attribute is used, or its name.
#' @param dir String: the path of a new or empty folder.
#' @param allow_rows Flag: may the folder hold patients' values, if the model needs them?
#' @returns A Shiny app object; or `dir`, invisibly.
#' @examplesIf requireNamespace("shiny", quietly = TRUE)
#' study <- run_study(type ~ glu + bmi + age, MASS::Pima.tr, learner_glm(), seed = 1)
#' app <- calculator(study, "Risk of diabetes", c(glu = "Plasma glucose (mg/dL)"))
#' if (interactive()) app
#' write_calculator(study, tempfile())
#' @export
calculator <- function(model, title = NULL, labels = NULL) {
  form <- new_form(model, title, labels)
  if (!requireNamespace("shiny", quietly = TRUE)) {
    stop_prognos("The calculator needs Shiny: {.code install.packages(\"shiny\")}.")
  }
  shiny::shinyApp(
    calculator_page(form),
    calculator_server(form),
    options = list(host = "127.0.0.1")
  )
}

#' @rdname calculator
#' @export
write_calculator <- function(model, dir, title = NULL, labels = NULL, allow_rows = FALSE) {
  form <- new_form(model, title, labels)
  dir <- check_path(dir)
  model <- form$model
  is_extremes <- function(step) "range" %in% step$settings$method && step$kind == "scale"
  steps <- unlist(
    lapply(steps_in_use(list(learners = list(model$learner), prep = model$prep)), `[[`, "steps"),
    recursive = FALSE
  )
  needs <- c(
    "patients' rows"[holds_rows(model$fit)],
    "whatever your own function fitted"[length(model$custom_fits) > 0],
    "each variable's exact extremes, for min-max scaling"[any(vapply(steps, is_extremes, NA))],
    "the values of an identifier"[isTRUE(model$has_identifier)]
  )
  if (length(needs) > 0 && !check_flag(allow_rows)) {
    stop_prognos(c(
      "This {model$learner$title} holds {needs}, and so would the folder.",
      i = "Use another learner, as in {.code final_model(study, \"glm\")}, or give \\
           {.code allow_rows = TRUE}."
    ))
  }
  if (
    file.exists(dir) &&
      (!dir.exists(dir) || length(list.files(dir, all.files = TRUE, no.. = TRUE)) > 0)
  ) {
    stop_prognos("{.file {dir}} already exists. Give a new or empty folder.")
  }
  write_whole(dir, function(draft) {
    dir.create(draft)
    file.copy(
      system.file("calculator", "app.R", package = "prognos", mustWork = TRUE),
      draft,
      copy.mode = FALSE
    )
    saveRDS(list(model = model, title = title, labels = labels), file.path(draft, "calculator.rds"))
  })
}

#' @inheritParams calculator
#' @returns A form: a list of the `model` without any exact extreme, the `title`, and the `fields`.
#' @noRd
new_form <- function(model, title, labels) {
  model <- without_extremes(as_model(model))
  outcome <- model$outcome
  check_labels <- is.character(labels) && !anyNA(labels) && rlang::is_dictionaryish(labels)
  if (!is.null(labels) && !check_labels) {
    stop_argument(labels, "a character vector named by columns", "labels")
  }
  columns <- unique(unlist(lapply(model$variables, source_columns)))
  unknown <- setdiff(names(labels), columns)
  if (length(unknown) > 0) {
    stop_prognos("{.arg labels} names {.var {unknown}}, which the model does not use.")
  }
  if (length(needed_columns(model)) == 0) {
    stop_prognos("This model kept no variable, so there is nothing to calculate.")
  }
  list(
    model = model,
    title = check_title(title, upper_first(describe_prediction(outcome))),
    fields = lapply(rlang::set_names(needed_columns(model)), new_field, model, labels)
  )
}

#' @param model A `prognos_model`.
#' @returns It, with its ranges and summaries rounded. Its predictions are the same.
#' @noRd
without_extremes <- function(model) {
  if (isTRUE(model$is_rounded)) {
    return(model)
  }
  round_spec <- function(spec) {
    if (!is.null(spec$range)) {
      spec$range <- round_outwards(spec$range)
    }
    if (!is.null(spec$inputs)) {
      spec$inputs <- lapply(spec$inputs, round_spec)
    }
    spec[names(spec) != "merged"]
  }
  model$variables <- lapply(model$variables, round_spec)
  model$outcome <- round_spec(model$outcome)
  model$summaries <- lapply(model$summaries, function(summary) {
    if (is.null(summary$cuts)) {
      return(summary)
    }
    ends <- round_outwards(range(summary$cuts))
    digits <- 2 - floor(log10(diff(ends)))
    summary$values <- round(summary$values, if (diff(ends) > 0) digits else 15)
    summary$cuts <- c(ends[1], round(summary$cuts[-c(1, length(summary$cuts))], digits), ends[2])
    summary
  })
  model$is_rounded <- TRUE
  model
}

#' @param range Numeric vector of two.
#' @returns Round numbers around it.
#' @noRd
round_outwards <- function(range) {
  ends <- range(pretty(range, 10))
  c(min(ends[1], range[1]), max(ends[2], range[2]))
}

#' @param name String: a column.
#' @param model A `prognos_model`.
#' @inheritParams calculator
#' @returns A field: the column's spec, with its `label` and any `choices`, a named vector of its
#'   values.
#' @noRd
new_field <- function(name, model, labels) {
  users <- Filter(function(variable) name %in% source_columns(variable), model$variables)
  spec <- unlist(lapply(users, function(variable) variable$inputs[name]), recursive = FALSE)[[
    1
  ]] %||%
    users[[1]]
  is_code <- function(variable) {
    rlang::is_call(variable$expr, c("factor", "as.factor", "ordered", "as.ordered"), 1) &&
      is.symbol(variable$expr[[2]])
  }
  codes <- Find(is_code, users)$levels
  choices <- if (spec$kind == "logical") {
    c(No = 0, Yes = 1)
  } else if (!is.null(spec$levels)) {
    rlang::set_names(seq_along(spec$levels) - 1, spec$levels)
  } else if (!is.null(codes)) {
    rlang::set_names(
      as.double(codes),
      first_known(names(spec$labels)[match(as.double(codes), spec$labels)] %||% NA, codes)
    )
  } else if (identical(model$summaries[[name]]$values, c(0, 1)) && !is.null(spec$range)) {
    c("0" = 0, "1" = 1)
  }
  label <- if (name %in% names(labels)) labels[[name]] else spec$title %||% name
  c(spec, list(label = label, choices = choices))
}

#' @param text `NULL`, or what was typed or chosen.
#' @param field A field, a list.
#' @returns A number as `read_column()` gives, or `NA` for a blank.
#' @noRd
read_field <- function(text, field) {
  text <- if (rlang::is_string(text)) trimws(text) else ""
  if (!nzchar(text)) {
    return(NA_real_)
  }
  value <- if (!is.null(field$choices)) {
    unname(field$choices)[match(text, seq_along(field$choices))]
  } else if (field$kind == "date") {
    as.double(as.Date(text[grepl("^[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}$", text)][1], "%Y-%m-%d"))
  } else if (grepl("^[-+]?[1-9][0-9]{0,2},[0-9]{3}$", text)) {
    stop_prognos("{field$label}: the comma could mark thousands or decimals. Use no comma.")
  } else {
    as.double(chartr(",", ".", text[grepl("^[-+]?([0-9]{1,15}[.,]?[0-9]*|[.,][0-9]+)$", text)][1]))
  }
  if (is.na(value)) {
    stop_prognos(
      "{field$label}: {.val {strtrim(text, 30)}} is not a \\
       {if (field$kind == 'date') 'date such as 2024-12-31' else 'number'}."
    )
  }
  value
}

#' @param form A form, a list.
#' @param texts List: what each field holds.
#' @returns A list: a `problem`; or the fields' `values`, and if any is known the `predicted` values
#'   and the `drivers`, a data frame.
#' @noRd
answer_form <- function(form, texts) {
  model <- form$model
  quietly <- function(code) suppressWarnings(code, classes = "prognos_warning")
  tryCatch(
    {
      values <- unlist(Map(read_field, texts, form$fields))
      if (all(is.na(values))) {
        return(list(values = values))
      }
      patient <- new_frame(Map(
        function(field, value) restore_column(value, field),
        form$fields,
        values
      ))
      list(
        values = values,
        predicted = c(quietly(predict_table(model, patient, resolve_threads(NULL)))),
        drivers = tryCatch(
          list_drivers(form, quietly(explain_shap(model, patient))),
          prognos_error = function(e) NULL
        )
      )
    },
    prognos_error = function(e) list(problem = message_of(e))
  )
}

#' @inheritParams answer_form
#' @param explained A result of `explain_shap()` for one patient.
#' @returns A data frame: the largest contributions, each with its `text`.
#' @noRd
list_drivers <- function(form, explained) {
  own <- utils::head(patient_rows(explained$table, 1), 8)
  own <- own[own$contribution != 0, ]
  own$text <- vapply(seq_len(nrow(own)), FUN.VALUE = "", function(i) {
    spec <- explained$specs[[own$variable[i]]]
    value <- if (is.null(spec$levels)) own$value[i] else match(own$level[i], spec$levels) - 1
    shown <- format_clinical(value, spec)
    paste0(
      form$fields[[own$variable[i]]][["label"]] %||% own$variable[i],
      ": ",
      if (spec$kind == "logical" && !is.na(value)) c("No", "Yes")[value + 1] else shown
    )
  })
  own
}

#' @inheritParams answer_form
#' @returns A function: the app's server.
#' @noRd
calculator_server <- function(form) {
  ids <- lapply(c(first = "first_", second = "second_"), paste0, seq_along(form$fields))
  function(input, output, session) {
    answers <- lapply(ids, function(own) {
      shiny::reactive(answer_form(form, lapply(own, function(id) input[[id]])))
    })
    shown <- shiny::reactive(lapply(answers[c(TRUE, isTRUE(input$compare))], function(answer) {
      answer()
    }))
    # The second scenario starts as a copy of the first.
    shiny::observeEvent(input$compare, {
      for (j in seq_along(form$fields)[isTRUE(input$compare)]) {
        session$sendInputMessage(ids$second[j], list(value = input[[ids$first[j]]]))
      }
    })
    output$answer <- shiny::renderUI(answer_view(form, shown()))
    output$brief <- shiny::renderText(brief_answer(form, shown()))
  }
}
