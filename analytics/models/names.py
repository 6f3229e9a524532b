"""What the learners are called. It stands apart from the catalogue so that a form need not load scikit-learn."""

BASELINE, ENSEMBLE = "baseline", "ensemble"

LABELS = {
    BASELINE: "Guessing",
    "naive_bayes": "Naive Bayes",
    "mlp": "Perceptron",
    "svm": "Linear SVM",
    "knn": "Nearest neighbour",
    "id3": "ID3",
    "c45": "C4.5",
    "ridor": "Ridor",
    "selective_bayes": "Naive Bayes with χ² selection",
    "logistic": "Logistic regression",
    "linear": "Linear regression",
    "boosting": "Gradient boosting",
    "ssv": "SSV tree",
    "mlp2ln": "MLP2LN",
    "fsm": "FSM, Gaussian",
    "fsm_rectangular": "FSM, rectangular",
    "sbl": "Similarity (SBL)",
    ENSEMBLE: "Ensemble",
}
