# For exports.R: the fastest peer that we know of for each job that has one. A peer is handed
# the matrix `x` or the held-out `risks` ready made, and gives no interval unless it is asked for
# one.

by_learner <- function(job) lapply(risks, job)
as_roc <- function(risk) pROC::roc(truth, risk, direction = "<", levels = 0:1)
baked <- function(step, ...) {
  recipe <- step(recipes::recipe(y ~ ., gappy), recipes::all_numeric_predictors(), ...)
  recipes::bake(recipes::prep(recipe), NULL)
}
boost <- function() {
  params <- list(objective = "binary:logistic", max_depth = 3, eta = 0.1, nthread = 2)
  xgboost::xgb.train(params, xgboost::xgb.DMatrix(x, label = truth, nthread = 2), 100)
}

source("bench/lime_methods.R")
source("bench/pre.R")

peers <- list(
  describe_cohort = alist(
    tableone = capture.output(print(
      tableone::CreateTableOne(strata = "y", data = gappy),
      smd = TRUE
    ))
  ),
  required_sample_size = alist(
    pmsampsize = pmsampsize::pmsampsize(
      "b",
      csrsquared = 0.3,
      parameters = ncol(x),
      prevalence = 0.5
    )
  ),
  prep_impute = alist(recipes = baked(recipes::step_impute_median)),
  "prep_impute, pmm" = alist(mice = mice::mice(gappy[names(gappy) != "y"], 1, printFlag = FALSE)),
  prep_outliers = alist(dbscan = dbscan::lof(scale(x), 6)),
  prep_bin = alist(recipes = baked(recipes::step_discretize)),
  prep_scale = alist(recipes = baked(recipes::step_normalize)),
  prep_drop_missing = alist(recipes = baked(recipes::step_filter_missing, threshold = 0.3)),
  learner_rulefit = alist(pre = fit_pre(data)),
  "predict, one" = alist(XGBoost = predict(booster, x[1, , drop = FALSE])),
  "predict, all" = alist(XGBoost = predict(booster, x)),
  assess = alist(
    "rms, pROC" = by_learner(function(risk) {
      c(rms::val.prob(risk, truth, pl = FALSE), pROC::ci.auc(as_roc(risk)))
    })
  ),
  roc_points = alist(pROC = by_learner(as_roc)),
  decision_curve = alist(dcurves = dcurves::dca(truth ~ ., data.frame(truth, risks))),
  confusion_matrix = alist(
    caret = by_learner(function(risk) caret::confusionMatrix(table(risk >= 0.5, truth == 1)))
  ),
  compare_learners = alist(pROC = pROC::roc.test(as_roc(risks[[1]]), as_roc(risks[[2]]))),
  validate_external = alist("XGBoost, rms" = rms::val.prob(predict(booster, x), truth, pl = FALSE)),
  recalibrate = alist(
    "XGBoost, glm" = glm(truth ~ offset(qlogis(predict(booster, x))), binomial)
  ),
  hardness = alist("nabor, KDN alone" = nabor::knn(scale(x), k = 17)),
  explain_lime = alist(
    lime = lime::explain(
      ten[names(ten) != "y"],
      lime::lime(data[names(data) != "y"], model),
      n_features = 10,
      feature_select = "none"
    )
  ),
  tde = alist(
    DEoptim = DEoptim::DEoptim(
      function(x) rastrigin(t(x)),
      rep(-5, ncol(data)),
      rep(5, ncol(data)),
      list(NP = 200, itermax = 50, trace = FALSE)
    )
  ),
  test_rules = alist(
    MatchIt = MatchIt::matchit(
      rule ~ .,
      data.frame(rule = x[, 1] > 0 & x[, 2] < 0, x[, -(1:2)]),
      link = "linear.logit",
      caliper = 0.2
    )
  )
)
