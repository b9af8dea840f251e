data <- simulated_mixed(300)
model <- fit_model(y ~ ., data, learner_glm())
patients <- na.omit(data)[1:3, ]

test_that("a patient of whom nothing is known has no risk", {
  patients[2, ] <- NA
  expect_message(predicted <- predict(model, patients), "No predictor is known in row 2")
  expect_equal(is.na(predicted$.pred_1), c(FALSE, TRUE, FALSE))
  expect_equal(is.na(quietly(predict(model, patients, "class"))[[1]]), c(FALSE, TRUE, FALSE))
  classes <- fit_model(y ~ ., simulated_classes(90), learner_glm())
  blank <- data.frame(x1 = NA, x2 = "", x3 = "N/A", x4 = NaN)
  expect_true(all(is.na(c(risks(classes, blank), quietly(predict(classes, blank, "class"))[[1]]))))
  asking <- fit_model(y ~ x1 + x2 + is.na(x2), data, learner_glm())
  expect_equal(is.na(risks(asking, patients)), c(FALSE, TRUE, FALSE))
  expect_refused(explain_shap(model, patients), "No predictor is known in row 2")
  expect_refused(explain_lime(model, patients), "No predictor is known in row 2")
})

test_that("predict() says what it filled in, and only then", {
  expect_silent(predict(model, patients))
  patients$x2[2:3] <- NA
  patients$sex[1] <- NA
  said <- conditionMessage(expect_message(predict(model, patients), class = "prognos_message"))
  fill <- format(median(data$x2, na.rm = TRUE), digits = 4)
  expect_match(said, paste("x2 in row 2 and 1 more, with", fill), fixed = TRUE)
  expect_match(said, paste("sex in row 1, with", names(which.max(table(data$sex)))))
  evidence <- fit_model(y ~ x1 + x2, data, every_learner()$carbs, seed = 1)
  expect_message(predict(evidence, patients), "no evidence")
})

test_that("an external cohort must have what the model needs", {
  new <- simulated_mixed(100, 3)
  expect_refused(validate_external(model, transform(new, x1 = NA)), "`x1` is missing for every")
  d <- new
  d[4:5, names(d) != "y"] <- NA
  followed <- follow_advice(quote(validate_external(model, d)), d)
  expect_equal(tidy(followed$value), tidy(quietly(validate_external(model, new[-(4:5), ]))))
})

test_that("a long layout is refused, and its advice gives the wide table's study", {
  baseline <- cbind(Nummer = 1:300, transform(data, y = NA, late = NA))
  later <- cbind(Nummer = 1:300, data[rep(NA_integer_, 300), ], late = cos(1:300))
  later[c("y", "sex")] <- list(data$y, "")
  later$x1[1:9] <- data$x1[1:9]
  d <- rbind(baseline, later)
  followed <- follow_advice(quote(glm_study(y ~ . - Nummer, d)), d)
  expect_match(followed$errors[1], "`x1`.*missing in most rows that have `y`")
  expect_equal(tidy(followed$value), tidy(glm_study(y ~ ., cbind(data, late = cos(1:300)))))
  expect_refused(glm_study(y ~ x1 + x3, d[-1]), "`x1` and `x3` are missing in most of the rows")
  expect_match(printed(glm_study(y ~ ., cbind(data, spare = NA))), "empty \\(spare\\)")
})
