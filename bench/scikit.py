"""Fits one scikit-learn model for learners.R: prints the median seconds, and writes predictions."""

import sys
import time

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from sklearn.neural_network import MLPClassifier

model = eval(sys.argv[1])
train = np.fromfile(sys.argv[2]).reshape(31, -1).T
x, y = np.ascontiguousarray(train[:, :30]), train[:, 30].copy()
np.random.seed(1)
seconds = []
while sum(seconds) < 1.5 and len(seconds) < 2000:
    start = time.perf_counter()
    model.fit(x, y)
    seconds.append(time.perf_counter() - start)
getattr(model, "predict_proba", model.predict)(np.fromfile(sys.argv[3]).reshape(30, -1).T).tofile(sys.argv[4])
print(np.median(seconds))
