# Patients with several rows. Each way of finding them gives `NULL`, or a list:
#   variable  the column that shows it
#   id        that column again, if it is an id that can be given as `group`
#   detail    the evidence, in words
#   patients  a function that gives whose each row of the row table is. It errs towards joining
#             patients, which can flatter no result

# A hospital has more rows than this, on average over its rows, and a patient seldom has.
most_visits <- 15

#' @param survey A survey: see audit-run.R.
#' @param misread Character vector: the variables that were set aside for their text.
#' @param has_copies Flag.
#' @returns `NULL`, or a data frame with one finding.
#' @noRd
audit_repeats <- function(survey, misread, has_copies) {
  repeats <- if (!identical(survey$group, inferred_group)) find_repeats(survey)
  # Copies look like repeats too, and have a better cure.
  if (is.null(repeats) || (is.null(repeats$id) && has_copies)) {
    return(NULL)
  }
  give <- function(group) sprintf("`group = %s`", code_for_values(group))
  finding(
    repeats$variable,
    "repeated patients",
    paste0(repeats$detail, ", so one patient could be both trained on and tested."),
    if (is.null(repeats$id)) {
      sprintf(
        "Add the column that identifies patients, and give it as group. If there is none, %s keeps such rows together.",
        give(inferred_group)
      )
    } else {
      paste(
        c(
          advise_filling_ids(survey, repeats$id),
          sprintf("Give %s.", give(repeats$id)),
          if (
            repeats$id %in%
              intersect(survey$lists, c(all_source_columns(survey$variables), misread))
          ) {
            advise_dropping(survey, repeats$id)
          }
        ),
        collapse = " "
      )
    }
  )
}

#' @inheritParams audit_repeats
#' @param id String: a column.
#' @returns `NULL`, or a string of advice if some row lacks an id.
#' @noRd
advise_filling_ids <- function(survey, id) {
  ids <- number_ids(survey$data[[id]], id)
  absent <- survey$rows[is.na(ids[survey$rows])]
  if (length(absent) > 0) {
    sprintf(
      "Fill in the missing ids or, if each is a patient of its own: `%1$s <- replace(as.character(%1$s), %2$s, paste(\"row\", %2$s))`.",
      code_for_column(survey$table_code, id),
      code_for_values(absent)
    )
  }
}

#' @inheritParams audit_repeats
#' @returns `NULL`, or a list as above.
#' @noRd
find_repeats <- function(survey) {
  table <- survey$row_table
  named <- if (is.null(survey$group)) find_named_id(survey)
  if (!is.null(named) || length(table$columns) == 0) {
    return(named)
  }
  find_key(table, survey$threads) %||% find_runs(table) %||% find_close_rows(table, survey$threads)
}

#' @param cohort A cohort.
#' @returns `NULL`, or a list as above, with the number of `patients` as `n`. A column that is named
#'   as a patient's id needs no more evidence than that it repeats.
#' @noRd
find_named_id <- function(cohort) {
  names <- names(cohort$data)[names_patient_id(names(cohort$data))]
  for (name in setdiff(names, c(cohort$design_column, cohort$outcome$name))) {
    ids <- read_other_column(name, cohort)$values
    known <- ids[!is.na(ids)]
    n <- length(unique(known))
    if (n > 2 && n < length(known)) {
      return(list(
        variable = name,
        id = name,
        n = if (!anyNA(ids)) n,
        detail = describe_id(name, n, length(known)),
        patients = function() own_or_alone(list(ids))
      ))
    }
  }
}

#' @param name String: a column of ids.
#' @param n_patients,n_rows Integers.
#' @returns A string.
#' @noRd
describe_id <- function(name, n_patients, n_rows) {
  sprintf(
    "Column `%s` has %s in %s",
    name,
    count_of(n_patients, "patient"),
    count_of(n_rows, "row")
  )
}

#' @param key List of double vectors.
#' @returns Integer vector that numbers its rows' values, with a number of its own for each row that
#'   lacks one.
#' @noRd
own_or_alone <- function(key) {
  key <- new_frame(rlang::set_names(key, seq_along(key)))
  key$alone <- seq_len(nrow(key)) * !stats::complete.cases(key)
  c(vctrs::vec_group_id(key))
}

#' A key is an id, or a fact such as a date of birth that serves as one: see src/audit/likeness.h.
#' A hospital is no key, as its patients differ in their outcomes and in most else.
#'
#' @param table A list, from `read_row_table()`.
#' @param threads Integer.
#' @inherit find_repeats return
#' @noRd
find_key <- function(table, threads) {
  columns <- table$columns
  is_serial <- table$n_levels == 0 & vapply(columns, is_serial_number, NA)
  columns[is_serial] <- lapply(columns[is_serial], function(x) x - x[1])
  n_levels <- replace(table$n_levels, is_serial, vapply(columns[is_serial], max, 0) + 1)
  x <- core_columns(
    c(list(table$outcome), columns),
    as.integer(c(table$n_classes * (table$n_classes > 2), n_levels))
  )
  measure <- function(first, second) {
    call_core("likeness", list(x = x, first = first, second = second, threads = threads))
  }
  singles <- seq_along(columns)
  found <- measure(singles, singles)
  keys <- as.list(singles)
  # Two coarse measurements, such as age and height, can together tell patients apart.
  coarse <- utils::head(which(n_levels == 0 & found$n_tied > pmax(10, found$n_values / 2)), 5)
  if (length(coarse) > 1) {
    pairs <- utils::combn(coarse, 2)
    either <- Map(pmin, measure(pairs[1, ], pairs[2, ]), measure(pairs[2, ], pairs[1, ]))
    found <- Map(c, found, either)
    keys <- c(keys, asplit(pairs, 2))
  }
  suspects <- which(marks_patients(found, TRUE, TRUE))
  if (length(suspects) == 0) {
    return(NULL)
  }
  keys <- keys[suspects]
  found <- lapply(found, `[`, suspects)
  groups <- lapply(keys, function(key) own_or_alone(columns[key]))
  sizes <- Map(groups, keys, f = function(group, key) {
    tabulate(group[do.call(stats::complete.cases, columns[key])])
  })
  n <- length(table$outcome)
  is_small <- vapply(sizes, function(own) sum(own^2) / sum(own) <= most_visits, NA)
  found$is_personal <- unlist(Map(fixes_age_or_sex, groups, keys, list(table)))
  is_id <- vapply(keys, function(key) length(key) == 1 && looks_like_id(table, key), NA)
  is_learnable <- vapply(keys, function(key) all(table$is_predictor[key]), NA)
  is_key <- marks_patients(found, is_small, is_id | is_learnable) &
    vapply(
      sizes,
      function(own) max(own) <= n / 4 && sum(own - (own > 0)) >= harmless_copies * n,
      NA
    )
  if (!any(is_key)) {
    return(NULL)
  }
  # The coarsest key splits no patient. An id is better still, if its rows agree as well as any.
  is_id <- is_id & found$outcome_raw >= max(found$outcome_raw[is_key]) - 0.25
  best <- order(!is_key, !is_id, vapply(groups, max, 0L))[1]
  report_key(table$names[keys[[best]]], groups[[best]], is_id[best])
}

#' A hospital fixes its own traits, as a patient does. Only their names tell those apart.
#'
#' @param group Integer vector: a grouping of the rows.
#' @param key Integer vector: the columns that make it.
#' @inheritParams find_key
#' @returns A flag: is a column that is named as a person's trait the same within each group?
#' @noRd
fixes_age_or_sex <- function(group, key, table) {
  first <- match(group, group)
  later <- which(first != seq_along(first))
  traits <- table$columns[-key][has_words(
    table$names[-key],
    "(age|sex|gender|male|female|dob|birth ?date)"
  )]
  any(vapply(traits, FUN.VALUE = NA, function(values) {
    is_varied <- mean(values[later] != rev(values)[later], na.rm = TRUE) > 0.2
    isTRUE(is_varied && mean(values[later] == values[first[later]], na.rm = TRUE) > 0.97)
  }))
}

#' @param values Double vector.
#' @returns A flag: do they count up by ones from 1 or from hundreds, as ids do and ages do not?
#' @noRd
is_serial_number <- function(values) {
  isFALSE(is.unsorted(values)) &&
    (values[1] == 1 || values[1] >= 100) &&
    all(diff(values) %in% 0:1)
}

#' @param found A list of vectors, by key: the fields of src/audit/likeness.h.
#' @param is_small Logical vector: has each value of the key few rows?
#' @param suffices Logical vector: is agreement in the outcome enough? It is for an id, and for a
#'   predictor, whose values a model can memorise.
#' @returns Logical vector.
#' @noRd
marks_patients <- function(found, is_small, suffices) {
  outcome <- function(excess, z) found$outcome_excess >= excess & found$outcome_z > z
  others <- function(excess) found$median_excess >= excess & found$mean_z > 5
  has_fixed <- function(n) found$n_fixed >= n & found$mean_z > 5
  is_few <- is_small & found$n_values >= 20
  is_marked <- (suffices & outcome(ifelse(is_few, 0.55, 0.8), 5)) |
    (outcome(0.6, 5) & others(0.15)) |
    (outcome(0.35, 5) & others(0.3)) |
    (outcome(0.15, 3) & others(0.5)) |
    (outcome(0.5, 5) & has_fixed(1) & found$n_fixed_numbers >= 1) |
    (is_few & outcome(0.35, 4) & has_fixed(2)) |
    (is_few & outcome(0.1, 3) & (others(0.3) | (has_fixed(2) & others(0.15)))) |
    # Here the other columns decide, as they must if the table is sorted by its outcome.
    (found$outcome_raw >= 0.1 & is_small & others(0.5)) |
    (found$outcome_raw >= 0.1 & has_fixed(1) & found$is_personal %||% TRUE)
  is_marked %in% TRUE & found$n_values >= 10
}

#' @param names Character vector: a key's columns.
#' @param patient Integer vector: its grouping of the rows.
#' @param is_id Flag.
#' @inherit find_repeats return
#' @noRd
report_key <- function(names, patient, is_id) {
  list(
    variable = names[1],
    id = if (is_id) names,
    detail = if (is_id) {
      paste0(describe_id(names, max(patient), length(patient)), ", to judge by how alike they are")
    } else {
      sprintf(
        "Rows with the same %s are as alike as one patient's visits",
        list_names(names)
      )
    },
    patients = function() patient
  )
}

#' @inheritParams find_key
#' @param j Integer: one of its columns.
#' @returns A flag: is it text, or whole numbers that are no likely measurement?
#' @noRd
looks_like_id <- function(table, j) {
  values <- table$columns[[j]]
  values <- values[!is.na(values)]
  counts <- tabulate(match(values, unique(values)))
  table$n_levels[j] > 0 ||
    (all(values == round(values)) &&
      (!is.unsorted(values) ||
        min(values) >= 1e6 ||
        all(counts == counts[1]) ||
        (min(values) %in% c(1, 10^(2:5) + 1) && diff(range(values)) < 1.2 * length(counts))))
}

#' Group a cohort's rows where that needs no question: for `inferred_group`, and for a few second
#' visits under an id that the formula takes out
#'
#' @inheritParams find_named_id
#' @inheritParams run_study
#' @returns The cohort.
#' @noRd
with_implied_patients <- function(cohort, keep, threads) {
  if (identical(cohort$group, inferred_group)) {
    return(replace(with_found_patients(with_group(cohort, NULL), threads), "group", inferred_group))
  }
  named <- if (is.null(cohort$group) && length(cohort$removed) > 0) find_named_id(cohort)
  is_implied <- isTRUE(
    named$id %in% setdiff(cohort$removed, keep) && named$n > 0.9 * cohort$flow$rows
  )
  if (is_implied) with_group(cohort, named$id) else cohort
}

#' Rows of one day may be found first, and the days of one patient only then
#'
#' @param cohort A cohort with no `group`.
#' @param threads Integer.
#' @returns It, with each patient's rows as a group if any repeat.
#' @noRd
with_found_patients <- function(cohort, threads) {
  repeat {
    repeats <- find_repeats(c(cohort, list(row_table = read_row_table(cohort), threads = threads)))
    if (is.null(repeats)) {
      return(cohort)
    }
    cohort$group <- if (is.null(cohort$group)) repeats$id %||% inferred_group else inferred_group
    joined <- repeats$patients()
    if (max(joined) == length(joined)) {
      return(cohort)
    }
    cohort$patient <- joined[cohort$patient]
    cohort$flow$patients <- max(cohort$patient)
  }
}
