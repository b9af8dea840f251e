# pre's RuleFit of a binary `y`, with the trees and folds of learner_rulefit().
fit_pre <- function(data) {
  data$y <- factor(data$y)
  pre::pre(
    y ~ .,
    data,
    "binomial",
    ntrees = 100,
    maxdepth = 2,
    learnrate = 0.05,
    nfolds = 4,
    tree.unbiased = FALSE
  )
}
